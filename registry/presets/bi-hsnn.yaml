# Bi-HSNN: the emotion of a news comment, with its article and the readers' votes
type: network
tokenizer: unicode
words: {type: table, dim: 128, dropout: 0.4}
sentence: {type: cnn, widths: [3, 4, 5], filters: 128}
document: {type: lstm, units: 128, bidirectional: true, dropout: 0.4}
sources:
  - type: article
    sentence: {type: cnn, widths: [3, 4, 5], filters: 128}
    document: {type: lstm, units: 128, bidirectional: true, dropout: 0.4}
  - votes
classifier: softmax
optimizer: {average: true}
