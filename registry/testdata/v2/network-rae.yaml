type: network
tokenizer: unicode
words: {type: table, dim: 4, start: random}
sentence: pmi-rae
document: pool
classifier: softmax
