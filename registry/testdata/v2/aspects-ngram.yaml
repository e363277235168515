type: ngram
max_features: 300
