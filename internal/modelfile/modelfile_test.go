package modelfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/affect/affect/internal/modelfile"
	"github.com/affect/affect/store"
)

func Example() {
	s := store.New()
	s.Put("bias", []float32{0.5, -1})
	var file bytes.Buffer
	if err := modelfile.Write(&file, modelfile.Header{Spec: "type: demo"}, s); err != nil {
		panic(err)
	}
	header, loaded, _ := modelfile.Read(&file)
	bias, _ := loaded.Get[float32]("bias", 2)
	fmt.Println(header.Version, header.Spec, bias)
	// Output: 2 type: demo [0.5 -1]
}

func write(t rapid.TB, spec string, s store.Store) []byte {
	var file bytes.Buffer
	if err := modelfile.Write(&file, modelfile.Header{Spec: spec}, s); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func sample(t rapid.TB) []byte {
	s := store.New()
	s.Put("weights", []float32{1, 2, 3, 4}, 2, 2)
	s.PutStrings("words", []string{"好", "bad"})
	return write(t, "type: demo", s)
}

func read(file []byte) error {
	_, _, err := modelfile.Read(bytes.NewReader(file))
	return err
}

func draw[T store.Number](t *rapid.T, s store.Store, name string, values *rapid.Generator[T]) {
	rows, columns := rapid.IntRange(0, 3).Draw(t, "rows"), rapid.IntRange(1, 3).Draw(t, "columns")
	s.Put(name, rapid.SliceOfN(values, rows*columns, rows*columns).Draw(t, "data"), rows, columns)
}

func TestAnyStoreComesBack(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"checksum", `"checksum":"12345678"`, "A"}))
	rapid.Check(t, func(t *rapid.T) {
		s, name := store.New(), func() string { return text.Draw(t, "name") }
		draw(t, s, name(), rapid.Float32())
		draw(t, s, name(), rapid.Float64())
		draw(t, s, name(), rapid.Int8())
		draw(t, s, name(), rapid.Uint8())
		draw(t, s, name(), rapid.Int16())
		draw(t, s, name(), rapid.Uint16())
		draw(t, s, name(), rapid.Int32())
		draw(t, s, name(), rapid.Uint32())
		draw(t, s, name(), rapid.Int64())
		draw(t, s, name(), rapid.Uint64())
		spec := text.Draw(t, "spec")
		file := write(t, spec, s)
		for _, r := range []io.Reader{bytes.NewReader(file), iotest.OneByteReader(bytes.NewReader(file))} {
			header, got, err := modelfile.Read(r)
			if err != nil || header.Spec != spec || header.Bytes != int64(len(file)) {
				t.Fatalf("got %+v, %v", header, err)
			}
			if !reflect.DeepEqual(maps.Collect(got.All()), maps.Collect(s.All())) {
				t.Fatalf("got %v, want %v", got, s)
			}
			if !bytes.Equal(write(t, spec, got), file) {
				t.Fatal("the same content gave other bytes")
			}
		}
	})
}

func TestEveryFlippedBitAndEveryCutIsNoticed(t *testing.T) {
	file := sample(t)
	for i := range file {
		for bit := range 8 {
			flipped := slices.Clone(file)
			if flipped[i] ^= 1 << bit; read(flipped) == nil {
				t.Errorf("bit %d of byte %d goes unnoticed", bit, i)
			}
		}
		if err := read(file[:i]); err == nil || i >= 10 && !errors.Is(err, modelfile.ErrTruncated) {
			t.Errorf("cut at %d: %v", i, err)
		}
	}
}

// forge returns a sealed file with these tensors.
func forge(version int, tensors, data string) []byte {
	header := fmt.Sprintf(`{"__metadata__":{"checksum":"00000000","format":"affect","version":"%d"},%s}`, version, tensors)
	header += strings.Repeat(" ", -len(header)&7)
	file := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
	modelfile.Seal(file)
	return file
}

func tensor(name, dtype, shape, offsets string) string {
	return fmt.Sprintf(`%q:{"dtype":%q,"shape":[%s],"data_offsets":[%s]}`, name, dtype, shape, offsets)
}

func TestBadFilesGetTheirOwnErrorsAndLittleMemory(t *testing.T) {
	file := sample(t)
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"sound":             {forge(1, tensor("a", "F32", "1", "0,4"), "abcd"), nil},
		"empty":             {nil, modelfile.ErrNotModel},
		"JSON":              {[]byte(`{"text":{"a":"好"}}`), modelfile.ErrNotModel},
		"other safetensors": {bytes.Replace(file, []byte("affect"), []byte("tensor"), 1), modelfile.ErrNotModel},
		"newer":             {forge(modelfile.Version+1, tensor("a", "F4", "2", "0,1"), "a"), modelfile.ErrNewer},
		"changed spec":      {bytes.Replace(file, []byte("demo"), []byte("memo"), 1), modelfile.ErrDamaged},
		"broken header":     {bytes.Replace(file, []byte("["), []byte("("), 1), modelfile.ErrDamaged},
		"longer":            {append(slices.Clone(file), '\n'), modelfile.ErrDamaged},
		"claims a gigabyte": {forge(1, tensor("a", "U8", "1000000000", "0,1000000000"), "a"), modelfile.ErrTruncated},
		"claims too much":   {forge(1, tensor("a", "U8", "1", "0,18446744073709551615"), "a"), modelfile.ErrDamaged},
		"shape overflows":   {forge(1, tensor("a", "U8", "4294967296,4294967296", "0,0"), ""), modelfile.ErrDamaged},
		"huge empty shape":  {forge(1, tensor("a", "U8", "0,9223372036854775808", "0,0"), ""), modelfile.ErrDamaged},
		"wrong shape":       {forge(1, tensor("a", "F32", "2", "0,4"), "abcd"), modelfile.ErrDamaged},
		"overlap":           {forge(1, tensor("a", "U8", "1", "0,1")+","+tensor("b", "U8", "1", "0,1"), "a"), modelfile.ErrDamaged},
		"misaligned":        {forge(1, tensor("a", "U8", "1", "0,1")+","+tensor("b", "F32", "1", "1,5"), "abcde"), modelfile.ErrDamaged},
		"other type":        {forge(1, tensor("a", "F16", "1", "0,2"), "ab"), modelfile.ErrDamaged},
		"infinity":          {forge(1, tensor("a", "F32", "1", "0,4"), "\x00\x00\x80\xff"), modelfile.ErrDamaged},
		"NaN":               {forge(1, tensor("a", "F64", "1", "0,8"), "abcdef\xf8\x7f"), modelfile.ErrDamaged},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if err := read(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 1<<20 {
			t.Errorf("%s: allocated %d bytes", name, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestWriteRefusesWhatCouldNotBeRead(t *testing.T) {
	for want, fill := range map[string]func(store.Store){
		`"a": value 1 is not a finite`:   func(s store.Store) { s.Put("a", []float64{0, math.NaN()}) },
		"do not have the shape [2 2]":    func(s store.Store) { s.Put("a", []int8{1}, 2, 2) },
		"negative size":                  func(s store.Store) { s.Put("a", []int8{1}, -1, -1) },
		"cannot be the name of a tensor": func(s store.Store) { s.Put("\xff", []int8{1}) },
		"the model's header has":         func(s store.Store) { s.Put(strings.Repeat("a", modelfile.MaxHeaderBytes), []int8{1}) },
	} {
		var file bytes.Buffer
		s := store.New()
		fill(s)
		if err := modelfile.Write(&file, modelfile.Header{}, s); err == nil || !strings.Contains(err.Error(), want) || file.Len() > 0 {
			t.Errorf("got %v and %d bytes, want %q", err, file.Len(), want)
		}
	}
}

func TestReadErrorIsNotTakenForDamage(t *testing.T) {
	file, failure := sample(t), errors.New("failure")
	for _, size := range []int{0, 20, len(file) - 1} {
		if _, _, err := modelfile.Read(io.MultiReader(bytes.NewReader(file[:size]), iotest.ErrReader(failure))); !errors.Is(err, failure) {
			t.Errorf("after %d bytes: %v", size, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample(f))
	f.Add(forge(1, tensor("a", "F32", "", "0,4"), "abcd"))
	f.Fuzz(func(t *testing.T, file []byte) {
		file = slices.Clone(file)
		if modelfile.Seal(file); read(file) != nil {
			return
		}
		header, s, _ := modelfile.Read(bytes.NewReader(file))
		if err := read(write(t, header.Spec, s)); err != nil {
			t.Errorf("written again: %v", err)
		}
	})
}

func BenchmarkRead50MB(b *testing.B) {
	s, path := store.New(), filepath.Join(b.TempDir(), "m.affect")
	s.Put("weights", make([]float32, 50e6/4))
	if err := os.WriteFile(path, write(b, "", s), 0o600); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(50e6)
	b.ReportAllocs()
	for b.Loop() {
		file, _ := os.Open(path)
		if _, _, err := modelfile.Read(file); err != nil {
			b.Fatal(err)
		}
		file.Close()
	}
}
