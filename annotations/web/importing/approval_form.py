"""What the admin says just before an upload is imported."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.upload_preview import UploadPreview
from annotations.models import Corpus, Job
from annotations.queries.importing.namesakes import name_apart
from annotations.refusals import Refusal


def is_taken(slug: str) -> bool:
    return Corpus.objects.filter(slug__iexact=slug, head__gt=0).exists()


class ApprovalForm(forms.Form):
    """Who the coders are that are named like an account, and a new corpus's name."""

    def __init__(self, job: Job, shown: UploadPreview, data: QueryDict | None = None) -> None:
        super().__init__(data, use_required_attribute=False)
        self.user = job.user
        self.previewed = {coder: bool(same) for coder, _account, same in shown.namesakes}
        for position, (coder, account, same) in enumerate(shown.namesakes):
            names = {"coder": coder, "account": account, "apart": name_apart(account)}
            self.fields[f"person-{position}"] = forms.ChoiceField(
                label=gettext("Is the file’s coder “%(coder)s” the person with the account “%(account)s”?")
                % names,
                choices=[
                    ("same", gettext("Yes, the same person")),
                    ("other", gettext("No, store the labels under “%(apart)s”") % names),
                ],
                initial={True: "same", False: "other", None: None}[same],
                required=bool(data and "import" in data),
                error_messages={"required": gettext("Choose one.")},
                widget=forms.RadioSelect(attrs={"class": "choices"}),
            )
        if job.options["founds"] and not shown.problems:
            self.fields["corpus"] = forms.CharField(
                label=gettext("Name of the new corpus"), max_length=60, initial=job.corpus_slug
            )

    def clean_corpus(self) -> str:
        slug = self.cleaned_data["corpus"]
        if is_taken(slug):
            message = gettext(
                "A corpus is already named “%(name)s”. Choose another name, or use its “Add data” page."
            )
            raise forms.ValidationError(message % {"name": slug})
        try:
            return corpus_to_import_into(self.user, slug).slug
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def same_person(self) -> dict[str, bool]:
        given = {coder: self.cleaned_data[f"person-{at}"] for at, coder in enumerate(self.previewed)}
        return {coder: answer == "same" for coder, answer in given.items() if answer}
