type: blend
members:
  - {type: ngram, max_features: 100, fields: [text]}
  - type: network
    tokenizer: whitespace
    words: {type: table, dim: 4, start: random}
    sentence: pool
    sources: [lexicon, {type: ngram, model: {max_features: 100}}]
    classifier: softmax
