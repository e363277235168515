# Logistic regression on the emotion-lexicon words of a comment
type: ngram
tokenizer: words
lexicon: 2000
weighting: tfidf
fields: [text]
