package distill

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/affect/affect/embeddings"
	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/fold"
	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/internal/options"
	"github.com/affect/affect/tokenize"
)

// bilingual is a teacher that has a model for each language, as the ready pairs do.
type bilingual interface {
	For(chinese bool) (emotion.Model, error)
}

// withWords returns the student with the teacher's vectors for the words of the
// examples and for those that the teacher knows.
func (l Learner) withWords(ctx context.Context, examples []emotion.Example, t emotion.Training) (emotion.Family, error) {
	student, err := options.Resolve(l.Student)
	network, _ := student.(emotion.Network)
	table, hasTable := network.Words.(embeddings.Table)
	if err != nil || !hasTable || table.Vectors != nil || table.File != "" || t.From != nil {
		return student, err
	}
	var script fold.Census
	texts := make([]string, len(examples))
	for i := range examples {
		texts[i] = examples[i].Text
		script.Count(texts[i])
	}
	reader := l.Teacher
	if pair, ok := reader.(bilingual); ok {
		if reader, err = pair.For(script.Chinese()); err != nil {
			return nil, err
		}
	}
	teacher, _ := reader.(*emotion.Trained)
	if teacher == nil || teacher.Vocabulary() == nil {
		t.Noticef("the teacher has no network to read words with, so the student knows only those of the texts")
		return student, nil
	}
	known := knownWords(teacher.Vocabulary(), script.Chinese(), *table.Unseen)
	if learned, ok := network.Tokenizer.(tokenize.Learned); ok && learned.Known == nil {
		learned.Known = known
		network.Tokenizer = learned
	}
	if network.Tokenizer, err = emotion.ChooseTokenizer(network.Tokenizer, slices.Values(texts)); err != nil {
		return nil, err
	}
	var (
		counter emotion.Counter
		tokens  emotion.Tokens
	)
	for i, text := range texts {
		tokens.Reset()
		if err := network.Tokenizer.Tokenize(text, &tokens); err != nil {
			return nil, &emotion.DocumentError{Index: i, Err: err}
		}
		for j := range tokens.Len() {
			counter.Count(tokens.Word(j), 1)
		}
	}
	words, _ := counter.Frequent(1, table.MaxWords)
	if table.Vectors, err = Vectors(ctx, teacher, append(words, known.Words()...), table.Dim, t); err != nil {
		return nil, err
	}
	network.Words = table
	return network, nil
}

// knownWords returns the teacher's first words in the script of the texts, in their normal form.
func knownWords(all *emotion.Vocabulary, chinese bool, most int) *emotion.Vocabulary {
	foreign := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }
	if chinese {
		foreign = func(r rune) bool { return !fold.IsHan(r) }
	}
	var (
		known  emotion.Vocabulary
		tokens emotion.Tokens
	)
	for _, word := range all.Words() {
		tokens.Reset()
		if known.Len() < most && word != "" && !strings.ContainsFunc(word, foreign) && (tokenize.Unicode{}).Tokenize(word, &tokens) == nil {
			known.Add([]byte(strings.Join(tokens.Words(), "")))
		}
	}
	return &known
}

// Vectors returns the teacher's reading of each word on its own, reduced to at
// most dim principal components.
func Vectors(ctx context.Context, teacher emotion.Vectorizer, words []string, dim int, t emotion.Training) (*embeddings.Vectors, error) {
	var (
		vocabulary emotion.Vocabulary
		docs       []emotion.Document
	)
	for _, word := range words {
		if int(vocabulary.Add([]byte(word))) == len(docs) {
			docs = append(docs, emotion.Document{Text: word})
		}
	}
	if len(docs) == 0 || dim < 1 {
		return nil, errors.New("there are no words to give vectors to")
	}
	readings, err := consult(ctx, docs, t, "the teacher reads the words", teacher.Vectors)
	if bad, ok := errors.AsType[*emotion.DocumentError](err); ok {
		err = bad.Err // its index counts words, not rows
	}
	if err != nil {
		return nil, err
	}
	axes, err := principalAxes(readings, dim)
	if err != nil {
		return nil, err
	}
	v := &embeddings.Vectors{Vocabulary: &vocabulary, Dim: len(axes)}
	for _, reading := range readings {
		for _, axis := range axes {
			v.Data = append(v.Data, kernel.Dot(reading, axis))
		}
	}
	return v, nil
}

// principalAxes returns the directions in which a sample of the rows varies most. Each
// is scaled halfway to equal variance, or the teacher's few labels would drown the rest.
func principalAxes(rows [][]float32, count int) (axes [][]float32, _ error) {
	const sampleRows = 8000
	width, step := len(rows[0]), 1+len(rows)/sampleRows
	var sample []float64
	for i := 0; i < len(rows); i += step {
		for _, x := range rows[i] {
			sample = append(sample, float64(x))
		}
	}
	sample = append(sample, make([]float64, width)...) // so that one row has a spread too
	var (
		covariance mat.SymDense
		eigen      mat.EigenSym
		directions mat.Dense
	)
	stat.CovarianceMatrix(&covariance, mat.NewDense(len(sample)/width, width, sample), nil)
	if !eigen.Factorize(&covariance, true) {
		return nil, errors.New("the teacher's vectors have no principal components")
	}
	eigen.VectorsTo(&directions)
	variances := eigen.Values(nil) // rising
	for column := width - 1; column >= max(width-count, 0); column-- {
		axis, scale := make([]float32, width), math.Pow(max(variances[column], variances[width-1]*1e-4, 1e-30), -0.25)
		for i := range axis {
			axis[i] = float32(scale * directions.At(i, column))
		}
		axes = append(axes, axis)
	}
	return axes, nil
}
