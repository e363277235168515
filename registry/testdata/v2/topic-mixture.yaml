type: topic
tokenizer: whitespace
topics: 3
bigrams: none
votes: mixture
