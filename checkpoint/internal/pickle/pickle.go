// Package pickle reads the part of Python's pickle format that PyTorch writes
// for a dictionary of tensors. It runs no code, and its time and memory are
// linear in the bytes that it reads. Package nlpodyssey/gopickle would allocate
// any length that a file declares, and panics on keys that Go cannot hash.
package pickle

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A value is nil, a bool, int64, string, Tuple, *List, Dict or Global, or what
// a Reader's functions return. Floats and integers of over 64 bits are nil.
type (
	// Tuple is Python's tuple.
	Tuple []any
	// List is Python's list.
	List []any
	// Dict is a dict or an OrderedDict, less any entries whose keys are not strings.
	Dict map[string]any
	// Global is the name of a class or a function, such as torch.FloatStorage.
	Global string
)

// ErrDamaged reports bytes that are not a pickle.
var ErrDamaged = errors.New("its pickle is damaged")

// These bound the work of using one string many times.
const (
	maxString = 1 << 10
	maxGlobal = 1 << 7
)

// Reader reads pickles, and no byte beyond the end of each.
type Reader struct {
	In *bufio.Reader
	// Call stands in for Python's call of a function.
	Call func(function Global, arguments Tuple) (any, error)
	// Persistent stands in for an object that is stored outside the pickle.
	Persistent func(id Tuple) (any, error)
}

// Read returns the next pickle's value, or io.ErrUnexpectedEOF if it is cut short.
func (r Reader) Read() (any, error) {
	m := machine{Reader: r, memo: map[uint64]any{}}
	for m.err == nil {
		if op := byte(m.unsigned(1)); op != '.' {
			m.step(op)
		} else if value := m.pop(); m.err == nil {
			return value, nil
		}
	}
	return nil, m.err
}

// machine is pickle's stack machine. After its first error it works on zero values.
type machine struct {
	Reader
	stack []any
	marks []int // heights of the stack
	memo  map[uint64]any
	err   error
}

// step does one operation. The comments give their names in Python's pickletools.
func (m *machine) step(op byte) {
	switch op {
	case 0x80: // PROTO
		m.bytes(1)
	case 0x95: // FRAME
		m.bytes(8)
	case '(': // MARK
		m.marks = append(m.marks, len(m.stack))

	case 'N': // NONE
		m.push(nil)
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		m.push(op == 0x88)
	case 'K': // BININT1
		m.push(int64(m.unsigned(1)))
	case 'M': // BININT2
		m.push(int64(m.unsigned(2)))
	case 'J': // BININT
		m.push(m.signed(4))
	case 0x8a: // LONG1
		m.push(m.signed(m.unsigned(1)))
	case 'G': // BINFLOAT
		m.bytes(8)
		m.push(nil)
	case 'U', 0x8c: // SHORT_BINSTRING, SHORT_BINUNICODE
		m.push(string(m.bytes(m.unsigned(1))))
	case 'T', 'X': // BINSTRING, BINUNICODE
		m.push(string(m.bytes(m.unsigned(4))))

	case ')': // EMPTY_TUPLE
		m.push(Tuple{})
	case 0x85, 0x86, 0x87: // TUPLE1, TUPLE2, TUPLE3
		m.push(m.take(int(op - 0x84)))
	case 't': // TUPLE
		m.push(m.takeMarked())
	case ']': // EMPTY_LIST
		m.push(new(List))
	case 'a': // APPEND
		m.extend(m.take(1))
	case 'e': // APPENDS
		m.extend(m.takeMarked())
	case '}': // EMPTY_DICT
		m.push(Dict{})
	case 's': // SETITEM
		m.update(m.take(2))
	case 'u': // SETITEMS
		m.update(m.takeMarked())

	case 'q': // BINPUT
		m.memo[m.unsigned(1)] = m.top()
	case 'r': // LONG_BINPUT
		m.memo[m.unsigned(4)] = m.top()
	case 0x94: // MEMOIZE
		m.memo[uint64(len(m.memo))] = m.top()
	case 'h': // BINGET
		m.recall(m.unsigned(1))
	case 'j': // LONG_BINGET
		m.recall(m.unsigned(4))

	case 'c': // GLOBAL
		m.push(Global(m.line() + "." + m.line()))
	case 0x93: // STACK_GLOBAL
		name, module := m.as[string](m.pop()), m.as[string](m.pop())
		m.need(len(module)+len(name) <= maxGlobal)
		m.push(Global(module + "." + name))
	case 'R', 0x81: // REDUCE, NEWOBJ
		arguments, function := m.as[Tuple](m.pop()), m.as[Global](m.pop())
		m.call(function, arguments)
	case 'b': // BUILD, which sets attributes that no tensor needs
		m.pop()
	case 'Q': // BINPERSID
		m.pushResult(m.Persistent(m.as[Tuple](m.pop())))
	default:
		m.fail(fmt.Errorf("its pickle has the operation %#02x, which no dictionary of tensors needs", op))
	}
}

func (m *machine) fail(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if m.err == nil {
		m.err = err
	}
}

func (m *machine) need(ok bool) bool {
	if !ok {
		m.fail(ErrDamaged)
	}
	return ok
}

func (m *machine) as[T any](value any) T {
	typed, ok := value.(T)
	m.need(ok)
	return typed
}

func (m *machine) bytes(n uint64) []byte {
	if !m.need(n <= maxString) {
		return nil
	}
	data := make([]byte, n)
	_, err := io.ReadFull(m.In, data)
	m.fail(err)
	return data
}

func (m *machine) unsigned(size uint64) uint64 {
	var data [8]byte
	copy(data[:], m.bytes(size))
	return binary.LittleEndian.Uint64(data[:])
}

func (m *machine) signed(size uint64) any {
	value := m.unsigned(size)
	if size > 8 {
		return nil
	}
	spare := 64 - 8*size
	return int64(value<<spare) >> spare
}

func (m *machine) line() string {
	line, err := m.In.ReadSlice('\n')
	m.need(len(line) <= maxString)
	m.fail(err)
	return strings.TrimSuffix(string(line), "\n")
}

func (m *machine) push(value any) { m.stack = append(m.stack, value) }

func (m *machine) pushResult(value any, err error) {
	m.fail(err)
	m.push(value)
}

func (m *machine) pop() any { return m.take(1)[0] }

func (m *machine) top() any {
	value := m.pop()
	m.push(value)
	return value
}

func (m *machine) take(n int) Tuple {
	values := make(Tuple, n)
	if rest := len(m.stack) - n; m.need(rest >= 0) {
		copy(values, m.stack[rest:])
		m.stack = m.stack[:rest]
	}
	return values
}

func (m *machine) takeMarked() Tuple {
	last := len(m.marks) - 1
	if !m.need(last >= 0 && m.marks[last] <= len(m.stack)) {
		return nil
	}
	n := len(m.stack) - m.marks[last]
	m.marks = m.marks[:last]
	return m.take(n)
}

func (m *machine) recall(key uint64) {
	value, ok := m.memo[key]
	m.need(ok)
	m.push(value)
}

func (m *machine) extend(values Tuple) {
	if list := m.as[*List](m.top()); list != nil {
		*list = append(*list, values...)
	}
}

// update takes keys and values in turn.
func (m *machine) update(items []any) {
	dict := m.as[Dict](m.top())
	for m.need(len(items)%2 == 0); m.err == nil && len(items) > 0; items = items[2:] {
		if key, ok := items[0].(string); ok {
			dict[key] = items[1]
		}
	}
}

func (m *machine) call(function Global, arguments Tuple) {
	if function != "collections.OrderedDict" {
		m.pushResult(m.Call(function, arguments))
		return
	}
	m.push(Dict{})
	if len(arguments) == 0 {
		return
	}
	// Python 2 gives a list of pairs. It is used up, so that its work is done once.
	if pairs := m.as[*List](arguments[0]); pairs != nil {
		for _, pair := range *pairs {
			if pair := m.as[*List](pair); pair != nil && m.need(len(*pair) == 2) {
				m.update(*pair)
			}
		}
		*pairs = nil
	}
}
