# Linear model on n-grams of words and letters, with any side fields; trains in seconds
type: ngram
