package checkpoint_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/affect/affect/checkpoint/checkpointtest"
)

// savedWeights are written by testdata/make.py.
var savedWeights = []string{"float16.safetensors", "bfloat16.safetensors", "zip.bin", "old.bin", "parameters.bin", "one-storage.bin"}

func weightsName(saved string) string {
	if filepath.Ext(saved) == ".bin" {
		return "pytorch_model.bin"
	}
	return "model.safetensors"
}

// saved returns the files of the checkpoint in testdata, with one of savedWeights.
func saved(tb testing.TB, weights string) map[string][]byte {
	files := map[string][]byte{}
	for name, source := range map[string]string{"config.json": "config.json", "vocab.txt": "vocab.txt", weightsName(weights): weights} {
		var err error
		if files[name], err = os.ReadFile(filepath.Join("testdata", source)); err != nil {
			tb.Fatal(err)
		}
	}
	return files
}

func TestFormatsThatPyTorchSaves(t *testing.T) {
	for _, weights := range savedWeights {
		c, err := openFiles(saved(t, weights))
		if err != nil {
			t.Fatal(weights, err)
		}
		for name, shape := range c.Config.Tensors() {
			got, err := c.Tensor(name, shape...)
			if err != nil {
				t.Fatal(weights, err)
			}
			for i, x := range got {
				if want := float32(i-len(name)) / 8; x != want {
					t.Fatalf("%s: %s[%d] is %v, want %v", weights, name, i, x, want)
				}
			}
		}
		const table = "embeddings.word_embeddings.weight"
		whole, _ := c.Tensor(table, 6, 4)
		rows := make([]float32, 8)
		if err := c.ReadRows(rows, table, 3, 6, 4); err != nil || !slices.Equal(rows, whole[12:20]) {
			t.Errorf("%s: rows 3 and 4 are %v, want %v; error %v", weights, rows, whole[12:20], err)
		}
		wantError(t, c.ReadRows(rows, table, 5, 6, 4), "not whole rows")
	}
}

func TestCutFilesAreRefused(t *testing.T) {
	for _, weights := range savedWeights {
		files, name := saved(t, weights), weightsName(weights)
		whole := files[name]
		for size := len(whole) - 1; size >= 0; size -= 37 {
			files[name] = whole[:size]
			_, err := openFiles(files)
			wantError(t, err, name+": the file is cut short")
		}
	}
}

func TestBadTensorsAreRefused(t *testing.T) {
	type tensors = []checkpointtest.Tensor
	for want, change := range map[string]func(tensors) tensors{
		"lacks the tensor encoder.layer.1.output.LayerNorm.bias": func(all tensors) tensors { return all[:len(all)-1] },
		"has shape [32 64], not [64 32]":                         func(all tensors) tensors { slices.Reverse(all[1].Shape); return all },
		"fewer numbers than its shape says":                      func(all tensors) tensors { all[1].Values = all[1].Values[1:]; return all },
		"two tensors for": func(all tensors) tensors {
			return append(all, checkpointtest.Tensor{Name: "bert." + all[0].Name})
		},
		"it holds NaN":  func(all tensors) tensors { all[3].Values[7] = float32(math.NaN()); return all },
		"it holds -Inf": func(all tensors) tensors { all[3].Values[7] = float32(math.Inf(-1)); return all },
	} {
		var spec checkpointtest.Spec
		files := spec.Files()
		files["model.safetensors"] = checkpointtest.Safetensors(change(spec.Tensors()))
		wantError(t, readAll(t, files), want)
	}
}

// uniformSafetensors gives each of the spec's tensors the same type and bytes.
func uniformSafetensors(spec checkpointtest.Spec, dtype string, body []byte, padding int) []byte {
	var entries []string
	for _, t := range spec.Tensors() {
		shape := strings.ReplaceAll(fmt.Sprint(t.Shape), " ", ",")
		entries = append(entries, fmt.Sprintf(`%q:{"dtype":%q,"shape":%s,"data_offsets":[0,%d]}`, t.Name, dtype, shape, len(body)))
	}
	header := "{" + strings.Join(entries, ",") + "}"
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), []byte(header), body, make([]byte, padding))
}

func TestBadSafetensorsAreRefused(t *testing.T) {
	var spec checkpointtest.Spec
	files, body := spec.Files(), make([]byte, 1<<15)
	for want, data := range map[string][]byte{
		"its tensors overlap": uniformSafetensors(spec, "F32", body, 0),
		`its type is "I8"`:    uniformSafetensors(spec, "I8", body, 0),
		"larger than 2 MiB":   append([]byte("\xff\xff\xff\xff\xff\xff\xff\x7f{"), body...),
	} {
		files["model.safetensors"] = data
		wantError(t, readAll(t, files), want)
	}
}

func TestEdgesOfFloat16(t *testing.T) {
	var spec checkpointtest.Spec
	files, body := spec.Files(), make([]byte, 1<<15)
	copy(body, "\x01\x00\xff\x03\x00\x04\xff\x7b\x00\xbc")
	files["model.safetensors"] = uniformSafetensors(spec, "F16", body, 1<<17)
	c, err := openFiles(files)
	if err != nil {
		t.Fatal(err)
	}
	want := []float32{0x1p-24, 1023 * 0x1p-24, 0x1p-14, 65504, -1}
	if got, err := c.Tensor("embeddings.LayerNorm.bias", 32); err != nil || !slices.Equal(got[:5], want) {
		t.Errorf("got %v, want %v; error %v", got, want, err)
	}
}

// rezip returns zip.bin with the content of some parts replaced, and without those that are nil.
func rezip(t *testing.T, method uint16, changes map[string][]byte) []byte {
	data := saved(t, "zip.bin")["pytorch_model.bin"]
	in, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var buffer bytes.Buffer
	out := zip.NewWriter(&buffer)
	for _, f := range in.File {
		content, changed := changes[strings.TrimPrefix(f.Name, "zip/")]
		if !changed {
			content, _ = fs.ReadFile(in, f.Name)
		}
		if content != nil {
			w, _ := out.CreateHeader(&zip.FileHeader{Name: f.Name, Method: method})
			_, _ = w.Write(content)
		}
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestBadTorchFilesAreRefused(t *testing.T) {
	with := func(name string, content []byte) []byte { return rezip(t, zip.Store, map[string][]byte{name: content}) }
	files := saved(t, "zip.bin")
	for want, data := range map[string][]byte{
		`asks to call "builtins.print"`:     with("data.pkl", []byte("\x80\x02cbuiltins\nprint\n)R.")),
		"no dictionary of tensors":          with("data.pkl", []byte("\x80\x02].")),
		"pickle is damaged":                 with("data.pkl", []byte("\x80\x02X\xff\xff\xff\xffa.")),
		"larger than 2 MiB":                 with("data.pkl", bytes.Repeat([]byte("("), 3<<20)),
		"no data.pkl":                       with("data.pkl", nil),
		"lacks the numbers of tensor":       with("data/0", nil),
		"fewer numbers than its shape says": with("data/0", make([]byte, 8)),
		"big-endian":                        with("byteorder", []byte("big")),
		"compressed archive":                rezip(t, zip.Deflate, nil),
		"not a file that PyTorch saved":     make([]byte, 100),
	} {
		files["pytorch_model.bin"] = data
		wantError(t, readAll(t, files), want)
	}
}

// readAll opens a checkpoint and reads it. It fails the test if a tensor that
// opened is missing, or larger than the files.
func readAll(t *testing.T, files map[string][]byte) error {
	c, err := openFiles(files)
	if err != nil {
		return err
	}
	room := len(files["model.safetensors"]) + len(files["pytorch_model.bin"])
	for name, shape := range c.Config.Tensors() {
		values, err := c.Tensor(name, shape...)
		if room -= 2 * len(values); room < 0 || !c.Has(name) {
			t.Fatalf("%s is not in the file", name)
		} else if err != nil {
			return err
		}
	}
	return c.Close()
}

func FuzzSafetensors(f *testing.F) { fuzzWeights(f, savedWeights[:2]) }
func FuzzTorch(f *testing.F)       { fuzzWeights(f, savedWeights[2:]) }

func fuzzWeights(f *testing.F, seeds []string) {
	files, name := saved(f, seeds[0]), weightsName(seeds[0])
	for _, seed := range seeds {
		f.Add(saved(f, seed)[name])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files[name] = data
		_ = readAll(t, files)
	})
}
