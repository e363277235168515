type: network
tokenizer: unicode
words: {type: table, dim: 4, start: random}
sentence:
  type: stack
  layers: [{type: conv, filters: 3, activation: gate}, {type: gru, units: 3, pool: attention}]
document: {type: lstm, units: 2, bidirectional: true}
sources:
  - {type: article, sentence: {type: cnn, widths: [1, 2], filters: 2}}
  - {type: context, sentence: pool, join: product}
  - votes
  - {type: user, dim: 2}
  - {type: product, dim: 2}
  - {type: category, column: shop, dim: 2}
  - {type: number, column: price, dim: 2}
classifier: softmax
