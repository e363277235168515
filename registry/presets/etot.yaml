# eToT: topics of single words, with readers' emotions and time
type: topic
tokenizer: words
bigrams: none
