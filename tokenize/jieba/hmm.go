package jieba

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/affect/affect/tokenize/internal/dictionary"
)

// hmmModel is the format of the model that guesses unknown words. Comments
// aside, it has a row of start weights and four of transition weights, one for
// each state, then a row "字:weight,字:weight,…" for each state.
var hmmModel dictionary.Format = func(text string) (string, error) {
	const states, rows = 4, 1 + 4 + 4
	var model []string
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if len(model) == rows || len(model) <= states && !areWeights(line, states) || len(model) > states && !areEmissions(line) {
			return "", fmt.Errorf("line %d: %.40q is not the next row of a jieba HMM model", number, line)
		}
		model = append(model, line+"\n")
	}
	if len(model) < rows {
		return "", fmt.Errorf("has %d rows, but a jieba HMM model has %d", len(model), rows)
	}
	return strings.Join(model, ""), nil
}

func areWeights(line string, n int) bool {
	for weight := range strings.SplitSeq(line, " ") {
		if n--; !isWeight(weight) {
			return false
		}
	}
	return n == 0
}

func areEmissions(line string) bool {
	for emission := range strings.SplitSeq(line, ",") {
		character, weight, _ := strings.Cut(emission, ":")
		if _, size := utf8.DecodeRuneInString(character); size < 2 || size != len(character) || !isWeight(weight) {
			return false
		}
	}
	return true
}

func isWeight(text string) bool {
	weight, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsNaN(weight) && !math.IsInf(weight, 0)
}
