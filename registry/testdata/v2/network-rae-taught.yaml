type: network
tokenizer: unicode
words: {type: table, dim: 4, start: random}
sentence: {type: pmi-rae, labels: true, clauses: true}
document: pool
classifier: softmax
