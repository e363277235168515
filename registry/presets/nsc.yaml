# NSC: an LSTM over words and another over sentences
type: network
tokenizer: unicode
words: {type: table, dim: 200, dropout: 0.2}
sentence: {type: lstm, units: 200, pool: mean}
document: {type: lstm, units: 200, pool: mean}
classifier: {type: softmax, dropout: 0.5, spread: 0.2}
optimizer: {average: true, epochs: 4, patience: 1}
