type: blend
cascade: true
members:
  - {type: blend, members: [{type: ngram, max_features: 100}]}
  - type: network
    tokenizer: unicode
    words: {type: table, dim: 8, start: random}
    sentence: pool
    classifier: softmax
    optimizer: {rate: 0.02}
    precision: float32
