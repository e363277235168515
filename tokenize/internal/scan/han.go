package scan

import "github.com/affect/affect/internal/fold"

// Cutter divides runs of Han characters into words.
type Cutter interface {
	// Cut appends the size in bytes of each word of run to sizes. They are
	// positive and add up to the size of run.
	Cut(run []byte, sizes []int) ([]int, error)
}

// maxRun is in bytes. Cutters take more than linear time or memory on endless runs.
const maxRun = 3 << 10

// spacing says where the Chinese of a text has its spaces.
type spacing uint8

const (
	undecided spacing = iota
	betweenClauses
	betweenWords
)

// segmented reports whether spaces divide the Chinese words of the text. It looks
// once, from text[at] on, so that other texts pay nothing.
func (s *scanner) segmented(at int) bool {
	if s.spacing == undecided {
		if s.spacing = betweenClauses; fold.IsSegmented(s.From(at)) {
			s.spacing = betweenWords
		}
	}
	return s.spacing == betweenWords
}

// hanRun adds the words of the run of Han characters at text[at], and returns its end.
// In segmented text a run goes on across spaces, so that it is cut as if it had none.
func (s *scanner) hanRun(at int, cutter Cutter) (end int, err error) {
	text := s.Bytes
	s.run = s.run[:0]
	for from := at; len(s.run) < maxRun && fold.HanSize(text[from:]) > 0; {
		for end = from; len(s.run)+end-from < maxRun && fold.HanSize(text[end:]) > 0; {
			end += fold.HanSize(text[end:])
		}
		if s.run, from = append(s.run, text[from:end]...), end; text[end] == ' ' && s.segmented(at) {
			from++
		}
	}
	if s.sizes, err = cutter.Cut(s.run, s.sizes[:0]); err != nil {
		return end, err
	}
	s.beginWord(at)
	run := s.run
	for _, size := range s.sizes {
		stop := at + size
		if s.spacing == betweenWords {
			at, stop = spanOf(text, at, size)
		}
		s.add(clip(run[:size]), at, stop)
		at, run = stop, run[size:]
	}
	return end, nil
}

// spanOf finds the next size bytes from text[at] on that are not spaces.
func spanOf(text []byte, at, size int) (start, end int) {
	start = skip(text, at, ' ')
	for end = start; size > 0; end++ {
		if text[end] != ' ' {
			size--
		}
	}
	return start, end
}
