# Logistic regression on a comment's emotion-lexicon words, its article and the article's votes
type: ngram
tokenizer: words
lexicon: 2000
weighting: tfidf
fields: [text, article, votes]
