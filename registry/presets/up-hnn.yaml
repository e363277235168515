# UP-HNN: the rating of a review, with attention that knows the user and the product
type: network
tokenizer: unicode
words: {type: table, dim: 200, dropout: 0.2}
sentence:
  type: stack
  layers:
    - {type: conv, width: 3, filters: 200}
    - {type: lstm, units: 200, pool: attention}
document: {type: lstm, units: 200, pool: attention}
sources: [user, product]
classifier: {type: softmax, dropout: 0.5, spread: 0.2}
optimizer: {average: true, epochs: 4, patience: 1}
