# A gated convolution with max pooling
type: network
tokenizer: unicode
words: {type: table, dim: 300, dropout: 0.5, rate: 0.3}
sentence: {type: conv, width: 3, filters: 100, activation: gate, pool: max}
classifier: {type: softmax, dropout: 0.5}
optimizer: {average: true}
