# A linear SVM on the minimum, maximum and mean of sentiment-specific word vectors
type: network
tokenizer: unicode
words: {type: table, dim: 50, start: sswe, unseen: 0}
sentence: summary
classifier: svm
optimizer: {rate: 0.01, patience: 10, average: true, groups: [{name: words, frozen: true}]}
