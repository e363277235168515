//go:build cgo

package jieba

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/yanyiwu/gojieba"

	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/tokenize/internal/dictionary"
)

var errUnavailable error

// ownFolder finds gojieba's dictionary, by the path of its source at build time.
func ownFolder() (string, error) {
	folder := gojieba.DICT_DIR
	if _, err := os.Stat(filepath.Join(folder, mainFile)); err != nil || !filepath.IsAbs(folder) {
		return "", fmt.Errorf(`jieba's own dictionary is not on this machine, or the program was built with -trimpath: `+
			`set the tokenizer's option %s to a folder with %s and %s, or use the tokenizer "gse"`, folderOption, mainFile, hmmFile)
	}
	return folder, nil
}

type segmenter struct{ *gojieba.Jieba }

// load hands gojieba only files that it wrote itself from checked content,
// since the C++ code ends the process on any that it cannot open or parse.
func load(files dictionary.Files) (dictionary.Segmenter, error) {
	parent, chosen := cacheDir()
	s, err := loadIn(parent, files)
	if err != nil && !chosen { // as in a container with no home, or a read-only one
		if parent, err = os.MkdirTemp("", "affect-"); err == nil {
			defer os.RemoveAll(parent)
			s, err = loadIn(parent, files)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("unpacking the jieba dictionary: %w (choose another folder with $%s or jieba.SetCacheDir)", err, cacheVariable)
	}
	return s, nil
}

func loadIn(parent string, files dictionary.Files) (dictionary.Segmenter, error) {
	folder := filepath.Join(parent, "jieba-"+files.Digest())
	beyondASCII := strings.ContainsFunc(folder, func(r rune) bool { return r > unicode.MaxASCII })
	if parent == "" || strings.ContainsAny(folder, "|;") || runtime.GOOS == "windows" && beyondASCII {
		return nil, fmt.Errorf("gojieba cannot open files in %q", parent)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	if err := os.Chmod(folder, 0o700); err != nil { // fails if it is someone else's
		return nil, err
	}
	var paths []string
	for _, file := range [...]struct{ name, content string }{
		{mainFile, files.Main},
		{hmmFile, files.HMM},
		{"user.dict.utf8", files.User},
		{"idf.utf8", "x 1\n"}, // this and the next serve only keyword extraction, but may not be empty
		{"stop_words.utf8", "x\n"},
	} {
		path := filepath.Join(folder, file.name)
		if err := ensure(path, []byte(file.content)); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return segmenter{gojieba.NewJieba(paths...)}, nil
}

// ensure makes the file at path hold content, writing it only if it does not yet.
func ensure(path string, content []byte) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, content) {
		return nil
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func (s segmenter) Cut(run []byte, sizes []int) ([]int, error) {
	words := s.Tokenize(string(run), gojieba.DefaultMode, true)
	runtime.KeepAlive(s.Jieba) // or its finalizer could free the dictionary during the call
	for _, word := range words {
		sizes = append(sizes, word.End-word.Start)
	}
	return sizes, nil
}
