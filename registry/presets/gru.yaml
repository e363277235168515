# One GRU over all the words
type: network
tokenizer: unicode
words: {type: table, dim: 300, dropout: 0.5, rate: 0.3}
sentence: {type: gru, units: 64, pool: last}
classifier: {type: softmax, dropout: 0.5}
optimizer: {average: true}
