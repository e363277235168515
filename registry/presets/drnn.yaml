# Disconnected RNN: a GRU restarted on each window of 15 words, a dense layer and max pooling
type: network
tokenizer: unicode
words: {type: table, dim: 300, dropout: 0.5, rate: 0.3}
sentence:
  type: stack
  layers:
    - {type: gru, units: 64, window: 15}
    - {type: conv, width: 1, filters: 64, activation: relu, pool: max}
classifier: {type: softmax, dropout: 0.5}
optimizer: {average: true}
