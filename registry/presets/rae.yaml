# A recursive autoencoder over each sentence
type: network
tokenizer: words
words: {type: table, dim: 100, scale: 0.1, dropout: 0.5, l2: 1e-4}
sentence: rae
document: pool
classifier: softmax
optimizer: {average: true}
