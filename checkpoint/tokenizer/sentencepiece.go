package tokenizer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/affect/affect/checkpoint/internal/files"
)

// The numbers of fields and of Unigram in sentencepiece_model.proto.
const (
	modelPieces, modelTrainer, modelNormalizer = 1, 2, 3
	pieceText, pieceScore                      = 1, 2
	trainerAlgorithm, unigramNumber            = 3, 1
	normalizerCharMap                          = 2
)

var errSentencePiece = errors.New("it is cut short, or not a SentencePiece model")

// readSentencePiece reads XLM-R's own file, which is Unigram despite its name.
func readSentencePiece(folder fs.FS, _ *options) (*definition, error) {
	const name = "sentencepiece.bpe.model"
	data, err := files.Read(folder, name, files.MaxVocabulary)
	if err != nil {
		return nil, err
	}
	var m sentencePieceModel
	if err := eachField(data, m.read); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if !m.whole || len(m.pieces) < 3 {
		return nil, fmt.Errorf("%s: %w", name, errSentencePiece)
	}
	// XLM-R has four special tokens in place of the first three, and one at the end.
	d := newDefinition(unigramName, slices.Concat([]string{"<s>", "<pad>", "</s>", "<unk>"}, m.pieces[3:], []string{"<mask>"}))
	d.scores, d.charMap = slices.Concat(make([]float64, 4), m.scores[3:], []float64{0}), m.charMap
	return d, nil
}

type sentencePieceModel struct {
	vocabulary
	charMap []byte
	whole   bool // the normaliser, which comes last, was read
}

func (m *sentencePieceModel) read(part uint64, message []byte) error {
	last := len(m.pieces)
	switch {
	case part > modelNormalizer:
		return nil
	case part == modelNormalizer:
		m.whole = true
	case part == modelPieces && last == maxTokens:
		return errTooMany
	case part == modelPieces:
		m.pieces, m.scores = append(m.pieces, ""), append(m.scores, 0)
	}
	return eachField(message, func(field uint64, value []byte) error {
		switch {
		case part == modelPieces && field == pieceText:
			m.pieces[last] = string(value)
		case part == modelPieces && field == pieceScore && len(value) == 4:
			m.scores[last] = float64(math.Float32frombits(binary.LittleEndian.Uint32(value)))
		case part == modelTrainer && field == trainerAlgorithm && !slices.Equal(value, []byte{unigramNumber}):
			return errors.New("only SentencePiece's Unigram is supported")
		case part == modelNormalizer && field == normalizerCharMap:
			m.charMap = slices.Clone(value)
		}
		return nil
	})
}

// eachField calls read with the number and the bytes of each field of a protocol buffer.
func eachField(message []byte, read func(field uint64, value []byte) error) error {
	const varint, fixed64, delimited, fixed32 = 0, 1, 2, 5
	for len(message) > 0 {
		tag, start := binary.Uvarint(message)
		if start <= 0 {
			return errSentencePiece
		}
		size, n := binary.Uvarint(message[start:])
		switch kind := tag & 7; {
		case kind == fixed32:
			size = 4
		case kind == fixed64:
			size = 8
		case kind == varint && n > 0:
			size = uint64(n)
		case kind == delimited && n > 0:
			start += n
		default:
			return errSentencePiece
		}
		if message = message[start:]; size > uint64(len(message)) {
			return errSentencePiece
		}
		if err := read(tag>>3, message[:size]); err != nil {
			return err
		}
		message = message[size:]
	}
	return nil
}
