package spotify

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
)

var tokenFormat = disk.Format{Name: "playmine-token", Version: 1}

type savedToken struct {
	ClientID     string    `json:"client_id"`
	RefreshToken string    `json:"refresh_token"`
	LoggedIn     time.Time `json:"logged_in_at,omitzero"` // Zero if it was rotated from Credentials.RefreshToken.
	Replaces     string    `json:"replaces"`              // The hash of Credentials.RefreshToken when it was saved.
}

func hashToken(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

// loadToken sets l.saved, unless the saved token belongs to another app or the user has since supplied a new one.
func (l *Login) loadToken() error {
	saved, err := disk.ReadJSON[savedToken](l.credentials.TokenFile, tokenFormat)
	l.saved = savedToken{}
	switch {
	case errors.Is(err, os.ErrNotExist):
	case errors.Is(err, disk.ErrCorrupt):
		// The decoder's message could quote the token.
		return errkind.NewInputError("%s is %w: run pipeline login", l.credentials.TokenFile, disk.ErrCorrupt)
	case err != nil:
		return err
	case (l.credentials.ID == "" || l.credentials.ID == saved.ClientID) &&
		(l.credentials.RefreshToken == "" || hashToken(l.credentials.RefreshToken) == saved.Replaces):
		l.saved = saved
	}
	return nil
}

func (l *Login) saveToken(refreshToken string, loggedIn time.Time) error {
	saved := savedToken{l.getClientID(), refreshToken, loggedIn, l.saved.Replaces}
	if l.credentials.RefreshToken != "" {
		saved.Replaces = hashToken(l.credentials.RefreshToken)
	}
	if err := l.createTokenDirectory(); err != nil {
		return err
	}
	l.saved = saved
	return disk.WriteJSON(l.credentials.TokenFile, tokenFormat, saved)
}

func (l *Login) createTokenDirectory() error {
	if l.credentials.TokenFile == "" {
		return errkind.NewInputError(
			"Spotify issued a new refresh token, and there is no directory to save it in: set HOME")
	}
	return os.MkdirAll(filepath.Dir(l.credentials.TokenFile), 0o700)
}

// lockTokenFile waits for other processes that use the token file. It succeeds without a lock if none can be created:
// no token can be saved there either, and saveToken reports that.
func (l *Login) lockTokenFile(ctx context.Context) (unlock func(), err error) {
	if l.createTokenDirectory() == nil {
		unlock, err = disk.WaitForLock(ctx, filepath.Dir(l.credentials.TokenFile))
		if err == nil || errors.Is(err, errkind.ErrTemporary) {
			return unlock, err
		}
	}
	return func() {}, ctx.Err()
}

// GetCredentials returns the credentials that were passed to [NewLogin].
func (l *Login) GetCredentials() Credentials { return l.credentials }

// DeleteToken removes the saved token, and reports whether there was one.
func (l *Login) DeleteToken() (bool, error) {
	l.saved = savedToken{}
	err := os.Remove(l.credentials.TokenFile)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
