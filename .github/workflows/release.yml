name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs the glibc that it was built with, so an old one reaches more people.
          - { os: ubuntu-24.04, container: "rust:bookworm" }
          - { os: macos-15 }
          - { os: windows-2025 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/toolchain

      - name: Bundle for Linux
        if: runner.os == 'Linux'
        env:
          # The AppImage tools are AppImages, and a container cannot mount them.
          APPIMAGE_EXTRACT_AND_RUN: "1"
        run: |
          apt-get update
          apt-get install -y --no-install-recommends file librsvg2-dev patchelf xdg-utils
          npm run bundle -- --tag "$GITHUB_REF_NAME" --appimage

      # The command drops the secrets that arrive empty.
      - name: Bundle for macOS
        if: runner.os == 'macOS'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: npm run bundle -- --tag "$GITHUB_REF_NAME"

      - name: Import the Windows certificate, if there is one
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE -and -not $env:PASSWORD) { exit 0 }
          if (-not $env:CERTIFICATE -or -not $env:PASSWORD) {
            throw 'Set both WINDOWS_CERTIFICATE and WINDOWS_CERTIFICATE_PASSWORD, or neither.'
          }
          $file = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $signer = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password |
            Where-Object HasPrivateKey | Select-Object -First 1
          Remove-Item $file
          if (-not $signer) { throw 'WINDOWS_CERTIFICATE holds no private key.' }
          Add-Content $env:GITHUB_ENV "WINDOWS_CERTIFICATE_THUMBPRINT=$($signer.Thumbprint)"
      - name: Bundle for Windows
        if: runner.os == 'Windows'
        run: npm run bundle -- --tag "$GITHUB_REF_NAME"

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ runner.os }}
          path: dist
          if-no-files-found: error

  publish:
    needs: [test, bundle]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum workflow-manager-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
