# Emotion-topic model: a word draws an emotion from the votes, and a topic from the emotion
type: topic
tokenizer: words
bigrams: none
votes: mixture
