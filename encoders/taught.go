package encoders

import (
	"slices"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fnv"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/lexicon"
	"github.com/affect/affect/nn"
)

// A lexicon that has counted a row's label gives that label away, and a network
// that read it would trust it too much. So in training, each row's words have the
// polarities that the other folds give them.
const folds = 10

// teacher adds what the training labels say to a table of senses.
type teacher struct {
	*emotion.Builder
	seeded []float32
	foldOf map[uint64]uint8 // by the key of a sentence or a whole text
}

func keyOf(words []int32) uint64 {
	key := fnv.Empty
	for _, id := range words {
		key = fnv.Extend(key, []byte{byte(id), byte(id >> 8), byte(id >> 16)})
	}
	return key
}

// teach returns the table that each fold is to read, and lastly that of all the rows.
func (t *teacher) teach() ([][]float32, error) {
	rows := t.Corpus.Task.Train
	places, tones, err := t.read(rows)
	if err != nil {
		return nil, err
	}
	rows.Answers = asPolarities(rows.Answers, tones)
	pmi, sides := lexicon.LabelPMI{Tokenizer: t.Tokenizer, MinCount: 1}, []string{"negative", "positive"}
	var counts [folds]lexicon.Counts
	for part := range counts {
		if counts[part], err = pmi.Count(t.Corpus.Context, sides, rows.Pick(places[part])); err != nil {
			return nil, err
		}
	}
	tables := make([][]float32, folds+1)
	for without := range tables {
		others := lexicon.Counts{}
		for part := range counts {
			if part != without {
				others.Merge(counts[part])
			}
		}
		emotions, err := pmi.Emotions(sides, others)
		if err != nil {
			return nil, err
		}
		tables[without] = t.table(emotions)
	}
	return tables, nil
}

// read deals the rows that have answers into folds, and sums the seeded polarities of each row.
func (t *teacher) read(rows emotion.Rows) (places [folds][]int, tones []float32, _ error) {
	var (
		tokens emotion.Tokens
		words  []int32
	)
	t.foldOf, tones = map[uint64]uint8{}, make([]float32, len(rows.Docs))
	for i, doc := range rows.Docs {
		if rows.Weights[i] == 0 {
			continue
		}
		tokens.Reset()
		if err := t.Tokenizer.Tokenize(doc.Text, &tokens); err != nil {
			return places, nil, &emotion.DocumentError{Index: i, Err: err}
		}
		words = words[:0]
		for w := range tokens.Len() {
			id := t.Words.ID(tokens.Word(w))
			words, tones[i] = append(words, id), tones[i]+t.seeded[2*id]/float32(tokens.Len())
		}
		part := uint8(fold.Fingerprint(doc.Text) >> 32 % folds)
		places[part], t.foldOf[keyOf(words)] = append(places[part], i), part
		for first, last := range tokens.Sentences() {
			t.foldOf[keyOf(words[first:last])] = part
		}
	}
	return places, tones, nil
}

// asPolarities turns answers into shares of negative and positive.
func asPolarities(answers [][]float32, tones []float32) [][]float32 {
	places, shares := placeLabels(answers, tones), make([][]float32, len(answers))
	for i, answer := range answers {
		var total float32
		for _, share := range answer {
			total += share
		}
		positive := min(nn.Dot(answer, places)/max(total, 1e-30), 1)
		shares[i] = []float32{1 - positive, positive}
	}
	return shares
}

// placeLabels puts each label between 0, the most negative, and 1. Labels may have any
// names, so it goes by the mean tone of their texts, and by their order if no text has one.
func placeLabels(answers [][]float32, tones []float32) []float32 {
	const rare = 20 // times fewer rows than the second commonest label has; its mean is too unsure to end the scale
	places, rows := make([]float32, len(answers[0])), make([]float32, len(answers[0]))
	for i, answer := range answers {
		nn.Axpy(places, tones[i], answer)
		nn.Axpy(rows, 1, answer)
	}
	enough := slices.Sorted(slices.Values(rows))[max(len(rows)-2, 0)] / rare
	least, most := never, -never
	for label := range places {
		if places[label] /= max(rows[label], 1e-9); rows[label] >= enough {
			least, most = min(least, places[label]), max(most, places[label])
		}
	}
	for label, tone := range places {
		if places[label] = float32(label) / float32(max(len(places)-1, 1)); least < most {
			places[label] = min(max((tone-least)/(most-least), 0), 1)
		}
	}
	return places
}

// table gives each word that is no modifier its log-odds of being in a positive text.
func (t *teacher) table(emotions *lexicon.Emotions) []float32 {
	const seedOdds = 0.3 // the log-odds that a seeded polarity of one is worth
	table := slices.Clone(t.seeded)
	for id, word := range t.Words.Vocabulary.Words() {
		table[2*id] *= seedOdds
		if pmi := emotions.Row([]byte(word)); pmi != nil && table[2*id+1] == 0 {
			table[2*id] += pmi[1] - pmi[0]
		}
	}
	return table
}
