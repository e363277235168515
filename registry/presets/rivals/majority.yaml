# The commonest label of the training rows, whatever the text
type: majority
