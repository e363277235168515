# GCNN-GRU: implicit sentiment, from a gated convolution and a GRU
type: network
tokenizer: unicode
words: {type: table, dim: 300, dropout: 0.5, rate: 0.3}
sentence:
  type: stack
  layers:
    - {type: conv, width: 1, filters: 100, activation: gate}
    - {type: gru, units: 64, pool: last, dropout: 0.5}
classifier: softmax
optimizer: {average: true}
