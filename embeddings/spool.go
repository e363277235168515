package embeddings

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

const spoolMemory = 1 << 23 // ids

// spool is a list of ids that moves to a temporary file as it grows.
type spool struct {
	file   *os.File
	linked bool    // the file still has a name
	filed  int64   // ids in the file
	tail   []int32 // the ids after those
}

func (s *spool) len() int64 { return s.filed + int64(len(s.tail)) }

func (s *spool) append(ids []int32) error {
	if len(s.tail)+len(ids) > spoolMemory {
		if err := s.spill(); err != nil {
			return fmt.Errorf("keeping the corpus in a temporary file (TMPDIR names the folder): %w", err)
		}
	}
	s.tail = append(s.tail, ids...)
	return nil
}

func (s *spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "affect-corpus-"); err != nil {
			return err
		}
		// Where the system allows this, even a killed process leaves nothing behind.
		s.linked = os.Remove(s.file.Name()) != nil
	}
	for ids := range slices.Chunk(s.tail, 1<<16) {
		if err := binary.Write(s.file, binary.LittleEndian, ids); err != nil {
			return err
		}
	}
	s.filed, s.tail = s.len(), s.tail[:0]
	return nil
}

// read fills into with the ids from a position on. It is safe for concurrent use.
func (s *spool) read(into []int32, from int64) error {
	filed := min(max(s.filed-from, 0), int64(len(into)))
	copy(into[filed:], s.tail[max(from-s.filed, 0):])
	if filed == 0 {
		return nil
	}
	return binary.Read(io.NewSectionReader(s.file, 4*from, 4*filed), binary.LittleEndian, into[:filed])
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
