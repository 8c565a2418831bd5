
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'xtink' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'xtink'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'xtink' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('encrypt', 'encrypt', [CompletionResultType]::ParameterValue, 'Encrypt FILE to FILE.xtk, or stdin to stdout')
            [CompletionResult]::new('decrypt', 'decrypt', [CompletionResultType]::ParameterValue, 'Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check every tag and list the damage, writing no plaintext')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Show what a header says, with no key')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Cut a file into a header and parts, with no key')
            [CompletionResult]::new('join', 'join', [CompletionResultType]::ParameterValue, 'Decrypt a header and all of its parts, in any order')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Save every authentic segment of damaged files or parts')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the plaintext at private URLs, for players that seek')
            [CompletionResult]::new('play', 'play', [CompletionResultType]::ParameterValue, 'Play an encrypted video, with no plaintext on disk')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Make a key file, or a key pair')
            [CompletionResult]::new('rekey', 'rekey', [CompletionResultType]::ParameterValue, 'Change the keys that open a file, without encrypting it again')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'xtink;encrypt' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--segment-size', '--segment-size', [CompletionResultType]::ParameterName, 'The unit of seeking and of damage: a power of two, 1K to 4M [default: 64K]')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Encrypt to an age public key (repeatable)')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'Encrypt to an age public key (repeatable)')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Encrypt to the public keys in a file (repeatable)')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'Encrypt to the public keys in a file (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that Argon2 spends on the passphrase [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'The passes that Argon2 makes over it [default: 3]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--from-command', '--from-command', [CompletionResultType]::ParameterName, 'Run the arguments after -- as a command, and seal its output only if it succeeds')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;decrypt' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'Start at this byte; a negative one counts from the end')
            [CompletionResult]::new('--length', '--length', [CompletionResultType]::ParameterName, 'Stop after this many bytes')
            [CompletionResult]::new('--segments', '--segments', [CompletionResultType]::ParameterName, 'Decrypt these segments in this order, as in 7,2,10-12')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Take each FILE as a part that belongs to this header, in the order given')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;verify' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;inspect' {
            [CompletionResult]::new('--save-header', '--save-header', [CompletionResultType]::ParameterName, 'Write a backup of the header')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing backup')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing backup')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;split' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The folder for the header and the parts; made if it is missing')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The folder for the header and the parts; made if it is missing')
            [CompletionResult]::new('--part-size', '--part-size', [CompletionResultType]::ParameterName, 'Put as many whole records in a part as fit this size [default: one]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace existing parts')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace existing parts')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;join' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Use this header or header backup, rather than one among the inputs')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;recover' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Use this header or header backup, rather than one among the inputs')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the gaps as a JSON object')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;serve' {
            [CompletionResult]::new('--listen', '--listen', [CompletionResultType]::ParameterName, 'The address to listen on, with or without a port')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;play' {
            [CompletionResult]::new('--player', '--player', [CompletionResultType]::ParameterName, 'The program to run [default: mpv, VLC or ffplay]')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;keygen' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the secret [default: stdout]')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the secret [default: stdout]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing file, unless it holds a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing file, unless it holds a key')
            [CompletionResult]::new('--public', '--public', [CompletionResultType]::ParameterName, 'Make a post-quantum age identity, and print its public key on stderr')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;rekey' {
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity file (repeatable)')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--new-passphrase-file', '--new-passphrase-file', [CompletionResultType]::ParameterName, 'Take the new passphrase from the first line of a file')
            [CompletionResult]::new('--new-key', '--new-key', [CompletionResultType]::ParameterName, 'A new key file (repeatable)')
            [CompletionResult]::new('--new-recipient', '--new-recipient', [CompletionResultType]::ParameterName, 'A new age public key (repeatable)')
            [CompletionResult]::new('--new-recipients-file', '--new-recipients-file', [CompletionResultType]::ParameterName, 'A file of new public keys (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that Argon2 spends on the passphrase [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'The passes that Argon2 makes over it [default: 3]')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--new-passphrase', '--new-passphrase', [CompletionResultType]::ParameterName, 'Ask for a new passphrase; the default when no new key is named')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;completions' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;help' {
            [CompletionResult]::new('encrypt', 'encrypt', [CompletionResultType]::ParameterValue, 'Encrypt FILE to FILE.xtk, or stdin to stdout')
            [CompletionResult]::new('decrypt', 'decrypt', [CompletionResultType]::ParameterValue, 'Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check every tag and list the damage, writing no plaintext')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Show what a header says, with no key')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Cut a file into a header and parts, with no key')
            [CompletionResult]::new('join', 'join', [CompletionResultType]::ParameterValue, 'Decrypt a header and all of its parts, in any order')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Save every authentic segment of damaged files or parts')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the plaintext at private URLs, for players that seek')
            [CompletionResult]::new('play', 'play', [CompletionResultType]::ParameterValue, 'Play an encrypted video, with no plaintext on disk')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Make a key file, or a key pair')
            [CompletionResult]::new('rekey', 'rekey', [CompletionResultType]::ParameterValue, 'Change the keys that open a file, without encrypting it again')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'xtink;help;encrypt' {
            break
        }
        'xtink;help;decrypt' {
            break
        }
        'xtink;help;verify' {
            break
        }
        'xtink;help;inspect' {
            break
        }
        'xtink;help;split' {
            break
        }
        'xtink;help;join' {
            break
        }
        'xtink;help;recover' {
            break
        }
        'xtink;help;serve' {
            break
        }
        'xtink;help;play' {
            break
        }
        'xtink;help;keygen' {
            break
        }
        'xtink;help;rekey' {
            break
        }
        'xtink;help;completions' {
            break
        }
        'xtink;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
