# TextCNN: convolutions of three widths with max pooling
type: network
tokenizer: unicode
words: {type: table, dim: 128, dropout: 0.4}
sentence: {type: cnn, widths: [3, 4, 5], filters: 128, activation: relu, pool: max, combine: concat}
classifier: {type: softmax, dropout: 0.5}
optimizer: {average: true}
