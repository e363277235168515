package pickle

import (
	"bufio"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
)

func read(data string) (any, error) {
	return Reader{
		In:         bufio.NewReader(strings.NewReader(data)),
		Call:       func(function Global, arguments Tuple) (any, error) { return Tuple{function, arguments}, nil },
		Persistent: func(id Tuple) (any, error) { return id, nil },
	}.Read()
}

var values = map[string]any{
	"\x80\x02(K\xffM\x00\x01J\xfe\xff\xff\xff\x8a\x02\x00\x80\x8a\x00t.": Tuple{int64(255), int64(256), int64(-2), int64(-32768), int64(0)},
	"](\x88\x89Ne\x8c\x01aa.":                           &List{true, false, nil, "a"},
	"}(X\x01\x00\x00\x00aq\x07h\x07]Nu.":                Dict{"a": "a"},
	"\x8c\x01m\x94\x8c\x01f\x94\x93h\x01\x85R}b.":       Tuple{Global("m.f"), Tuple{"f"}},
	"ccollections\nOrderedDict\n]](U\x01kK\x01ea\x85R.": Dict{"k": int64(1)}, // as Python 2 writes it
	"K\x01K\x02\x86Q.":                                  Tuple{int64(1), int64(2)},
}

func TestValues(t *testing.T) {
	for data, want := range values {
		if got, err := read(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q is %#v, want %#v; error %v", data, got, want, err)
		}
		for size := range len(data) {
			if _, err := read(data[:size]); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Errorf("%q: error %v, want that it is cut", data[:size], err)
			}
		}
	}
}

func TestDamage(t *testing.T) {
	for _, data := range []string{".", "t.", "N(bt.", "h\x00.", "NNa.", "}(Nu.", "NNNs.", "N)R.", "T\xff\xff\xff\x7f."} {
		if _, err := read(data); !errors.Is(err, ErrDamaged) {
			t.Errorf("%q: error %v, want ErrDamaged", data, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for data := range values {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := read(data); err == nil && !strings.Contains(data, ".") {
			t.Error("a pickle with no end was read")
		}
	})
}
