# One hidden layer over a bag of words
type: network
tokenizer: unicode
words: {type: table, dim: 64, start: random, scale: 0.1, dropout: 0.5} # with the next layer, the weights of the hidden one
sentence: pool
classifier: {type: softmax, hidden: 64}
optimizer: {average: true}
