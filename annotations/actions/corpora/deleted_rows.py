"""Taking a corpus's rows out of the database."""

from django.contrib.auth.models import User

from annotations.models import Account, Corpus, Entry, PasswordLink, Sentence, Token
from annotations.models.corpus_tables import corpus_tables, rows_of
from annotations.models.search_index import remove_from_index


def delete_rows(corpus: Corpus) -> None:
    """In one transaction. The database lets entries go only once their corpus is gone."""
    remove_from_index(rows_of(Sentence, corpus))
    PasswordLink.objects.filter(entry__corpus=corpus).delete()
    # A later corpus can get this one's id, as after a restore into PostgreSQL.
    Token.objects.filter(corpus=corpus).update(revoked=True)
    # Whoever gave these accounts their password link may still know the password.
    Account.objects.filter(password_from__corpus=corpus).update(password_from=None, giver_in_doubt=True)
    for table in reversed(corpus_tables()):
        if table is not Entry:
            rows_of(table, corpus).delete()
    rows_of(Entry, corpus).delete()
    User.objects.filter(id__in=[pk for each in corpus.received_names.values() for pk in each["ids"]]).delete()
