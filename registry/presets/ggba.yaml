# GGBA: implicit sentiment in context; GCNN-GRU times an attentive BiGRU over the neighbouring sentences
type: network
tokenizer: unicode
words: {type: table, dim: 300, dropout: 0.5, rate: 0.3}
sentence:
  type: stack
  layers:
    - {type: conv, width: 1, filters: 100, activation: gate}
    - {type: gru, units: 64, pool: last, dropout: 0.5}
sources:
  - type: context
    sentence: {type: gru, units: 32, bidirectional: true, pool: attention}
    join: product
classifier: softmax
optimizer: {average: true}
