"""A rule file, loaded into the editor in place of its draft."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotations.codebook.drafts import parse_draft
from annotations.models import Corpus
from annotations.problems import BadFile
from annotations.queries.rules.proposals import propose_rule
from annotations.refusals import Invalid
from annotations.web.rules.rule_draft import Draft

# Far more than the largest rule. A data file that was chosen by mistake is not read whole.
MOST_BYTES_READ = 50_000_000


def uploaded_draft(request: HttpRequest, corpus: Corpus) -> Draft:
    file = request.FILES.get("rule_file")
    if file is None:
        raise Invalid(_("Choose a rule file first."))
    try:
        written = parse_draft(file.name or "", lambda: file.read(MOST_BYTES_READ))
    except BadFile as bad:
        raise Invalid(bad.describe(_)) from None
    proposal = propose_rule(corpus, written)
    proposed = proposal.carried
    return Draft.leading_to(proposed.codebook, proposed.rule.version, proposal.before.codebook)
