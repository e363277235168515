# UPNN: convolutions over word vectors that the user and the product transform
type: network
tokenizer: unicode
words: {type: table, dim: 64, dropout: 0.2}
sentence:
  type: personal
  then: {type: cnn, widths: [1, 2, 3], filters: 50}
document: pool
sources:
  - {type: user, dim: 4} # the rank of its matrix
  - {type: product, dim: 4}
  - {type: user, dim: 16, join: concat}
  - {type: product, dim: 16, join: concat}
classifier: softmax
optimizer: {rate: 0.004, average: true, epochs: 3, patience: 1}
