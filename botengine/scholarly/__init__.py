"""Open scholarly services: OpenAlex, Crossref and Semantic Scholar. No Django here."""
