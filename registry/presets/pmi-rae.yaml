# PMI-RAE: a recursive autoencoder whose nodes learn their polarity from a PMI lexicon
type: network
tokenizer: words
words: {type: table, dim: 100, scale: 0.1, dropout: 0.5, l2: 1e-4}
sentence: {type: pmi-rae, labels: true, clauses: true}
document: pool
classifier: softmax
optimizer: {average: true}
