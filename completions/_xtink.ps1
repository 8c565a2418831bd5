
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
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('encrypt', 'encrypt', [CompletionResultType]::ParameterValue, 'Encrypt FILE to FILE.xtk, a folder to FOLDER.tar.xtk, or stdin to stdout')
            [CompletionResult]::new('decrypt', 'decrypt', [CompletionResultType]::ParameterValue, 'Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Change an encrypted file in your editor, or write a new one')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List what is in an archive, a mirror or a vault')
            [CompletionResult]::new('extract', 'extract', [CompletionResultType]::ParameterValue, 'Restore all or part of an archive, a mirror or a vault')
            [CompletionResult]::new('mount', 'mount', [CompletionResultType]::ParameterValue, 'Show the plaintext as a read-only folder, for any program')
            [CompletionResult]::new('backup', 'backup', [CompletionResultType]::ParameterValue, 'Add a version of a folder to a vault, storing only what has changed')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Remove old versions from a vault, and free their space')
            [CompletionResult]::new('play', 'play', [CompletionResultType]::ParameterValue, 'Play encrypted videos, with no plaintext on disk')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the plaintext at private URLs, for browsers and players')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Make a key file, or a key pair')
            [CompletionResult]::new('rekey', 'rekey', [CompletionResultType]::ParameterValue, 'Change the keys that open a file, without encrypting it again')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check every tag and list the damage, writing no plaintext')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Add parity to encrypted files, change it or remove it, with no key')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Mend files from their parity, with no key')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Save every authentic segment of damaged files or parts')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Show what a header says, with no key')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Cut a file into a header and parts, with no key')
            [CompletionResult]::new('join', 'join', [CompletionResultType]::ParameterValue, 'Decrypt a header and all of its parts, in any order')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print the completion script for a shell')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'xtink;encrypt' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Add parity that mends damage with no key: 1% to 100%')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]')
            [CompletionResult]::new('--ok-status', '--ok-status', [CompletionResultType]::ParameterName, 'An exit status of that command that also counts as success (repeatable)')
            [CompletionResult]::new('--segment-size', '--segment-size', [CompletionResultType]::ParameterName, 'The unit of seeking and of damage: a power of two, 1K to 4M [default: 64K]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Encrypt to an age or SSH public key (repeatable)')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'Encrypt to an age or SSH public key (repeatable)')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Encrypt to the public keys in a file (repeatable)')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'Encrypt to the public keys in a file (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that Argon2 spends on the passphrase [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'The passes that Argon2 makes over it [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('--stdout', '--stdout', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--rm', '--rm', [CompletionResultType]::ParameterName, 'Remove each input once its output is safely on disk. Removing is not erasing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be written, replaced and removed, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each input')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Write text that can be pasted into a message')
            [CompletionResult]::new('--armor', '--armor', [CompletionResultType]::ParameterName, 'Write text that can be pasted into a message')
            [CompletionResult]::new('-z', '-z', [CompletionResultType]::ParameterName, 'Compress with zstd; ranges and single members can still be read')
            [CompletionResult]::new('--compress', '--compress', [CompletionResultType]::ParameterName, 'Compress with zstd; ranges and single members can still be read')
            [CompletionResult]::new('--pad', '--pad', [CompletionResultType]::ParameterName, 'Round the size up, so that the file can''t be recognised by its length')
            [CompletionResult]::new('--from-command', '--from-command', [CompletionResultType]::ParameterName, 'Run the arguments after -- as a command, and seal its output only if it succeeds')
            [CompletionResult]::new('--live', '--live', [CompletionResultType]::ParameterName, 'For a recording: name the output from the start, and seal it at Ctrl-C')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('--archive', '--archive', [CompletionResultType]::ParameterName, 'Pack all the files and folders as one archive, each under its own name')
            [CompletionResult]::new('--update', '--update', [CompletionResultType]::ParameterName, 'Encrypt only what is new or has changed, by size and time')
            [CompletionResult]::new('--delete', '--delete', [CompletionResultType]::ParameterName, 'With --recursive --update, remove the outputs whose inputs are gone')
            [CompletionResult]::new('--keep-going', '--keep-going', [CompletionResultType]::ParameterName, 'Seal an archive even if some files can''t be read or change; list them and exit with 1')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;decrypt' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write; - is stdout. With several inputs, an existing folder')
            [CompletionResult]::new('--offset', '--offset', [CompletionResultType]::ParameterName, 'Start at this byte; a negative one counts from the end')
            [CompletionResult]::new('--length', '--length', [CompletionResultType]::ParameterName, 'Stop after this many bytes')
            [CompletionResult]::new('--segments', '--segments', [CompletionResultType]::ParameterName, 'Decrypt these segments in this order, as in 7,2,10-12')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Take each FILE as a part that belongs to this header, in the order given')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('--stdout', '--stdout', [CompletionResultType]::ParameterName, 'Write to stdout, as `-o -` does')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output, though never an input or a key')
            [CompletionResult]::new('--rm', '--rm', [CompletionResultType]::ParameterName, 'Remove each input once its output is safely on disk. Removing is not erasing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be written, replaced and removed, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each input')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;edit' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Save it with this much parity: 1% to 100% [default: as it is]')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'An age or SSH public key that the file is for (repeatable)')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'An age or SSH public key that the file is for (repeatable)')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'A file of public keys that the file is for (repeatable)')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'A file of public keys that the file is for (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that Argon2 spends on the passphrase [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'The passes that Argon2 makes over it [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-a', '-a', [CompletionResultType]::ParameterName, 'Save it as text that can be pasted into a message [default: as it is]')
            [CompletionResult]::new('--armor', '--armor', [CompletionResultType]::ParameterName, 'Save it as text that can be pasted into a message [default: as it is]')
            [CompletionResult]::new('-z', '-z', [CompletionResultType]::ParameterName, 'Compress with zstd; ranges and single members can still be read')
            [CompletionResult]::new('--compress', '--compress', [CompletionResultType]::ParameterName, 'Compress with zstd; ranges and single members can still be read')
            [CompletionResult]::new('--pad', '--pad', [CompletionResultType]::ParameterName, 'Round the size up, so that the file can''t be recognised by its length')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'xtink;list' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--include', '--include', [CompletionResultType]::ParameterName, 'Only the members that match, as in ''*.jpg'' or 2024/ (repeatable)')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the members that match (repeatable)')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'In a vault, the version with this number or ID, or the newest by this date or time')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--versions', '--versions', [CompletionResultType]::ParameterName, 'List a vault''s versions: number, time, host, size, files added, changed and removed, and ID')
            [CompletionResult]::new('-l', '-l', [CompletionResultType]::ParameterName, 'Also show each member''s mode, size and time')
            [CompletionResult]::new('--long', '--long', [CompletionResultType]::ParameterName, 'Also show each member''s mode, size and time')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each member')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;extract' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--include', '--include', [CompletionResultType]::ParameterName, 'Only the members that match, as in ''*.jpg'' or 2024/ (repeatable)')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the members that match (repeatable)')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'In a vault, the version with this number or ID, or the newest by this date or time')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The folder to write into, made if it is missing; - writes the files'' bytes to stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The folder to write into, made if it is missing; - writes the files'' bytes to stdout')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace existing files, though never the archive or a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace existing files, though never the archive or a key')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be written and replaced, and change nothing')
            [CompletionResult]::new('--same-owner', '--same-owner', [CompletionResultType]::ParameterName, 'Give each member its stored owner and group, which usually takes root')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;mount' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'In a vault, the version with this number or ID, or the newest by this date or time')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--versions', '--versions', [CompletionResultType]::ParameterName, 'Show all of a vault''s versions, each in a folder named by its number and date')
            [CompletionResult]::new('--background', '--background', [CompletionResultType]::ParameterName, 'Return once the folder is ready, and keep it mounted in the background')
            [CompletionResult]::new('--allow-other', '--allow-other', [CompletionResultType]::ParameterName, 'Let other users of this machine look inside')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Read zeros where segments are lost, instead of failing there')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;backup' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'Add parity that mends damage with no key: 1% to 100%')
            [CompletionResult]::new('--level', '--level', [CompletionResultType]::ParameterName, 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'With --init, an age or SSH public key that also opens the vault (repeatable)')
            [CompletionResult]::new('--recipient', '--recipient', [CompletionResultType]::ParameterName, 'With --init, an age or SSH public key that also opens the vault (repeatable)')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'With --init, a file of such public keys (repeatable)')
            [CompletionResult]::new('--recipients-file', '--recipients-file', [CompletionResultType]::ParameterName, 'With --init, a file of such public keys (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that Argon2 spends on the passphrase [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'The passes that Argon2 makes over it [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--init', '--init', [CompletionResultType]::ParameterName, 'Make the vault, which remembers its keys, --parity and -z')
            [CompletionResult]::new('-z', '-z', [CompletionResultType]::ParameterName, 'Compress with zstd')
            [CompletionResult]::new('--compress', '--compress', [CompletionResultType]::ParameterName, 'Compress with zstd')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Go on though the folder is empty, or lacks what another machine has backed up')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Go on though the folder is empty, or lacks what another machine has backed up')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print what would be added, changed and removed, and write nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;prune' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--keep-last', '--keep-last', [CompletionResultType]::ParameterName, 'The newest N')
            [CompletionResult]::new('--keep-within', '--keep-within', [CompletionResultType]::ParameterName, 'Those that are no older than this: 12h, 30d, 8w, 6mo, 1y')
            [CompletionResult]::new('--keep-daily', '--keep-daily', [CompletionResultType]::ParameterName, 'The last of each day, for the latest N days that have any')
            [CompletionResult]::new('--keep-monthly', '--keep-monthly', [CompletionResultType]::ParameterName, 'The last of each month, for the latest N months that have any')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--now', '--now', [CompletionResultType]::ParameterName, 'Free the space at once, not after a week. Only for a vault that one machine writes')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Print the versions that would be removed, and change nothing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the outcome as a JSON object')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;play' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--player', '--player', [CompletionResultType]::ParameterName, 'The program to run [default: mpv, VLC or ffplay]')
            [CompletionResult]::new('--member', '--member', [CompletionResultType]::ParameterName, 'Play this member, or folder of members, from an archive or a vault (repeatable)')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'In a vault, the version with this number or ID, or the newest by this date or time')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Play a cut or damaged file, with zeros where segments are lost')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;serve' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--listen', '--listen', [CompletionResultType]::ParameterName, 'The address to listen on, with or without a port')
            [CompletionResult]::new('--token-file', '--token-file', [CompletionResultType]::ParameterName, 'Keep the URL''s secret in this file, so that it stays the same; made if it is missing')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'In a vault, the version with this number or ID, or the newest by this date or time')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--open', '--open', [CompletionResultType]::ParameterName, 'Open the first URL''s page in a browser: the one that BROWSER names, or else the system''s')
            [CompletionResult]::new('--browse', '--browse', [CompletionResultType]::ParameterName, 'Serve an archive''s members, with a page for each folder')
            [CompletionResult]::new('--salvage', '--salvage', [CompletionResultType]::ParameterName, 'Play a cut or damaged file, with zeros where segments are lost')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;keygen' {
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the key [default: stdout]')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the key [default: stdout]')
            [CompletionResult]::new('-y', '-y', [CompletionResultType]::ParameterName, 'Print the public key of each identity or SSH key in FILE; without FILE, in stdin')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing file, unless it holds a key')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing file, unless it holds a key')
            [CompletionResult]::new('--public', '--public', [CompletionResultType]::ParameterName, 'Make a post-quantum age identity, and print its public key on stderr')
            [CompletionResult]::new('--classic', '--classic', [CompletionResultType]::ParameterName, 'With --public, make a short X25519 pair, which isn''t post-quantum')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;rekey' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--drop', '--drop', [CompletionResultType]::ParameterName, 'Remove a vault''s way in, by the ID that `xtink inspect` shows (repeatable)')
            [CompletionResult]::new('--new-passphrase-file', '--new-passphrase-file', [CompletionResultType]::ParameterName, 'Take the new passphrase from the first line of a file')
            [CompletionResult]::new('--new-key', '--new-key', [CompletionResultType]::ParameterName, 'A new key file (repeatable)')
            [CompletionResult]::new('--new-recipient', '--new-recipient', [CompletionResultType]::ParameterName, 'A new age or SSH public key (repeatable)')
            [CompletionResult]::new('--new-recipients-file', '--new-recipients-file', [CompletionResultType]::ParameterName, 'A file of new public keys (repeatable)')
            [CompletionResult]::new('--kdf-memory', '--kdf-memory', [CompletionResultType]::ParameterName, 'The memory that Argon2 spends on the passphrase [default: 256M]')
            [CompletionResult]::new('--kdf-passes', '--kdf-passes', [CompletionResultType]::ParameterName, 'The passes that Argon2 makes over it [default: 3]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--keep', '--keep', [CompletionResultType]::ParameterName, 'Keep the keys that the file has, and add the new ones')
            [CompletionResult]::new('--new-passphrase', '--new-passphrase', [CompletionResultType]::ParameterName, 'Ask for a new passphrase; the default when no new key is named')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;verify' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'In a vault, the version with this number or ID, or the newest by this date or time')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;protect' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--parity', '--parity', [CompletionResultType]::ParameterName, 'How much parity: 1% to 100% [default: 5%]')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--remove', '--remove', [CompletionResultType]::ParameterName, 'Take the parity off, which gives a file that the first release reads')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;repair' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Write the mended file here rather than in its place. With several inputs, a folder')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Write the mended file here rather than in its place. With several inputs, a folder')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--check', '--check', [CompletionResultType]::ParameterName, 'Change nothing, and exit with 4 if there is damage')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;recover' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Use this header or header backup, rather than one among the inputs')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print the gaps as a JSON object')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;inspect' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('--save-header', '--save-header', [CompletionResultType]::ParameterName, 'Write a backup of the header')
            [CompletionResult]::new('--exclude', '--exclude', [CompletionResultType]::ParameterName, 'Leave out the paths in a folder that match, as in ''*.tmp'' or cache/ (repeatable)')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object for each file')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing backup')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing backup')
            [CompletionResult]::new('--recursive', '--recursive', [CompletionResultType]::ParameterName, 'Go through folders file by file')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;split' {
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'The folder for the header and the parts; made if it is missing')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'The folder for the header and the parts; made if it is missing')
            [CompletionResult]::new('--part-size', '--part-size', [CompletionResultType]::ParameterName, 'Put as many whole records in a part as fit this size [default: one]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace existing parts')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace existing parts')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;join' {
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'Threads to use [default: one for each core, up to 4]')
            [CompletionResult]::new('--connections', '--connections', [CompletionResultType]::ParameterName, 'The most connections for reading a URL [default: 8]')
            [CompletionResult]::new('-o', '-o', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--output', '--output', [CompletionResultType]::ParameterName, 'Where to write the plaintext; - is stdout')
            [CompletionResult]::new('--header', '--header', [CompletionResultType]::ParameterName, 'Use this header or header backup, rather than one among the inputs')
            [CompletionResult]::new('-k', '-k', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('--key', '--key', [CompletionResultType]::ParameterName, 'A key file; for opening, also an age identity or an SSH key (repeatable)')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--identity', '--identity', [CompletionResultType]::ParameterName, 'The same as --key; when encrypting, an identity stands for its public key, as in age')
            [CompletionResult]::new('--passphrase-file', '--passphrase-file', [CompletionResultType]::ParameterName, 'Take the passphrase from the first line of a file; - is stdin')
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Associated data: not stored, and needed again to open the file')
            [CompletionResult]::new('--max-kdf-memory', '--max-kdf-memory', [CompletionResultType]::ParameterName, 'The most memory that a file''s passphrase may cost [default: 1G]')
            [CompletionResult]::new('--no-sync', '--no-sync', [CompletionResultType]::ParameterName, 'Skip the flush to disk that otherwise precedes success')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Show no progress or notices')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('--force', '--force', [CompletionResultType]::ParameterName, 'Replace an existing output')
            [CompletionResult]::new('-p', '-p', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('--passphrase', '--passphrase', [CompletionResultType]::ParameterName, 'Ask for a passphrase as well as using --key')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;completions' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'xtink;help' {
            [CompletionResult]::new('encrypt', 'encrypt', [CompletionResultType]::ParameterValue, 'Encrypt FILE to FILE.xtk, a folder to FOLDER.tar.xtk, or stdin to stdout')
            [CompletionResult]::new('decrypt', 'decrypt', [CompletionResultType]::ParameterValue, 'Decrypt FILE.xtk to FILE, or stdin to stdout, or just a part')
            [CompletionResult]::new('edit', 'edit', [CompletionResultType]::ParameterValue, 'Change an encrypted file in your editor, or write a new one')
            [CompletionResult]::new('list', 'list', [CompletionResultType]::ParameterValue, 'List what is in an archive, a mirror or a vault')
            [CompletionResult]::new('extract', 'extract', [CompletionResultType]::ParameterValue, 'Restore all or part of an archive, a mirror or a vault')
            [CompletionResult]::new('mount', 'mount', [CompletionResultType]::ParameterValue, 'Show the plaintext as a read-only folder, for any program')
            [CompletionResult]::new('backup', 'backup', [CompletionResultType]::ParameterValue, 'Add a version of a folder to a vault, storing only what has changed')
            [CompletionResult]::new('prune', 'prune', [CompletionResultType]::ParameterValue, 'Remove old versions from a vault, and free their space')
            [CompletionResult]::new('play', 'play', [CompletionResultType]::ParameterValue, 'Play encrypted videos, with no plaintext on disk')
            [CompletionResult]::new('serve', 'serve', [CompletionResultType]::ParameterValue, 'Serve the plaintext at private URLs, for browsers and players')
            [CompletionResult]::new('keygen', 'keygen', [CompletionResultType]::ParameterValue, 'Make a key file, or a key pair')
            [CompletionResult]::new('rekey', 'rekey', [CompletionResultType]::ParameterValue, 'Change the keys that open a file, without encrypting it again')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Check every tag and list the damage, writing no plaintext')
            [CompletionResult]::new('protect', 'protect', [CompletionResultType]::ParameterValue, 'Add parity to encrypted files, change it or remove it, with no key')
            [CompletionResult]::new('repair', 'repair', [CompletionResultType]::ParameterValue, 'Mend files from their parity, with no key')
            [CompletionResult]::new('recover', 'recover', [CompletionResultType]::ParameterValue, 'Save every authentic segment of damaged files or parts')
            [CompletionResult]::new('inspect', 'inspect', [CompletionResultType]::ParameterValue, 'Show what a header says, with no key')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Cut a file into a header and parts, with no key')
            [CompletionResult]::new('join', 'join', [CompletionResultType]::ParameterValue, 'Decrypt a header and all of its parts, in any order')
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
        'xtink;help;edit' {
            break
        }
        'xtink;help;list' {
            break
        }
        'xtink;help;extract' {
            break
        }
        'xtink;help;mount' {
            break
        }
        'xtink;help;backup' {
            break
        }
        'xtink;help;prune' {
            break
        }
        'xtink;help;play' {
            break
        }
        'xtink;help;serve' {
            break
        }
        'xtink;help;keygen' {
            break
        }
        'xtink;help;rekey' {
            break
        }
        'xtink;help;verify' {
            break
        }
        'xtink;help;protect' {
            break
        }
        'xtink;help;repair' {
            break
        }
        'xtink;help;recover' {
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
