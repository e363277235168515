# BTMESE: topics of words and phrases, with readers' emotions and time
type: topic
tokenizer: words
