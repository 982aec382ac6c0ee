"""Completes the search index, as a server would. Otherwise each measured server would be busy with it."""

from annotations.models.search_index import has_unindexed, index_next_span

if __name__ == "__main__":
    while has_unindexed():
        index_next_span()
