type: topic
tokenizer: unicode
topics: 3
bigrams: none
votes: mixture
excerpt: 0
