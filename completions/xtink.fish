# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_xtink_global_optspecs
    string join \n j/threads= connections= no-sync q/quiet h/help V/version
end

function __fish_xtink_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_xtink_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_xtink_using_subcommand
    set -l cmd (__fish_xtink_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c xtink -n "__fish_xtink_needs_command" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_needs_command" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_needs_command" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_needs_command" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_needs_command" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_needs_command" -s V -l version -d 'Print version'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "encrypt" -d 'Encrypt a file, a folder, or stdin to stdout'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "decrypt" -d 'Decrypt a file, a part of one, or stdin to stdout'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "edit" -d 'Change an encrypted file in your editor, or write a new one'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "share" -d 'Encrypt files for someone who has only a web browser'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "list" -d 'List the files in an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "extract" -d 'Get files back from an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "mount" -d 'Show encrypted files as a read-only folder, for any program'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "backup" -d 'Back up folders to a vault, which keeps every version'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "prune" -d 'Remove old versions from a vault, and free their space'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "play" -d 'Play encrypted videos, with no plaintext on disk'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "serve" -d 'Show files in a browser or a player, at a private URL'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "keygen" -d 'Make a key file, or a key pair'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "rekey" -d 'Change the passphrase or the keys of a file or a vault'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "verify" -d 'Check that files are intact, and write nothing'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "protect" -d 'Add parity, so that damage can be repaired; needs no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "repair" -d 'Repair damaged files from their parity; needs no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "recover" -d 'Decrypt whatever is left of a damaged file'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "inspect" -d 'Show how a file was encrypted; needs no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "split" -d 'Cut an encrypted file into parts; needs no key'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "join" -d 'Decrypt the parts of a file, given in any order'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "completions" -d 'Print the completion script for a shell'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "open" -d 'Decrypt a file, or unpack an archive'
complete -c xtink -n "__fish_xtink_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s o -l output -d 'Where to write; - is stdout' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l parity -d 'Add 1% to 100% of parity, which repairs damage' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l level -d 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l ok-status -d 'An exit status of that command that also counts as success (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l segment-size -d 'The size of the pieces that decrypt alone: a power of two, 1K to 4M [default: 64K]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s r -l recipient -d 'Encrypt to an age or SSH public key' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s R -l recipients-file -d 'Encrypt to the public keys in a file' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l kdf-memory -d 'The memory that each guess at the passphrase will take [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l kdf-passes -d 'How many times each guess must go through that memory [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s c -l stdout -d 'Write to stdout, as `-o -` does'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l rm -d 'Remove each input once its output is on disk'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l dry-run -d 'Print what would be written, replaced and removed, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l json -d 'Print one JSON object for each input'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s a -l armor -d 'Write text that can be pasted into a message'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s z -l compress -d 'Compress with zstd'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l pad -d 'Round the size up, so that the file can\'t be recognised by its length'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l from-command -d 'Run the command after --, and keep its encrypted output only if it succeeds'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l live -d 'For a recording: write the output as it comes, and finish it at Ctrl-C'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l archive -d 'Pack all the files and folders as one archive, each under its own name'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l update -d 'Encrypt only what is new or has changed'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l delete -d 'With --recursive --update, remove the outputs whose inputs are gone'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l keep-deleted -d 'With --update, keep the outputs whose inputs are gone, and don\'t exit with 1 for them'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -l keep-going -d 'Finish an archive even if some files can\'t be read or change; list them and exit with 1'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand encrypt" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s o -l output -d 'Where to write; - is stdout' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l offset -d 'Start at this byte; -N counts from the end' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l length -d 'Stop after this many bytes' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l segments -d 'Decrypt these segments in this order, as in 7,2,10-12; 44- runs to the end' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l header -d 'Take each FILE as a part that belongs to this header, in the order given' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s c -l stdout -d 'Write to stdout, as `-o -` does'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l rm -d 'Remove each input once its output is on disk'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l dry-run -d 'Print what would be written, replaced and removed, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l json -d 'Print one JSON object for each input'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand decrypt" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l parity -d 'Save it with this much parity: 1% to 100% [default: as it is]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l level -d 'Compress at this level: 1 is fastest, and 19 smallest [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s r -l recipient -d 'An age or SSH public key that the file is for' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s R -l recipients-file -d 'A file of public keys that the file is for' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l kdf-memory -d 'The memory that each guess at the passphrase will take [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l kdf-passes -d 'How many times each guess must go through that memory [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s a -l armor -d 'Save it as text, to paste into a message'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s z -l compress -d 'Compress with zstd'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -l pad -d 'Round the size up, so that the file can\'t be recognised by its length'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand edit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand share" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand share" -s o -l output -d 'Where to write the page [default: FILE.html]' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand share" -l site -d 'Write a folder for a web host, of any size' -r -f -a "(__fish_complete_directories)"
complete -c xtink -n "__fish_xtink_using_subcommand share" -l exclude -d 'Leave what matches out of a site (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand share" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand share" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand share" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand share" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand share" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand share" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand share" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand share" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand share" -s f -l force -d 'Replace an existing page or site'
complete -c xtink -n "__fish_xtink_using_subcommand share" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand share" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l include -d 'Only what matches, as in \'*.jpg\' (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l exclude -d 'Leave out what matches (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l since -d 'List what has changed since this version' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand list" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand list" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand list" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand list" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand list" -l versions -d 'List a vault\'s versions'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s l -l long -d 'Also show each file\'s mode, size and time'
complete -c xtink -n "__fish_xtink_using_subcommand list" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand list" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l include -d 'Only what matches, as in \'*.jpg\' (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l exclude -d 'Leave out what matches (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s o -l output -d 'The folder to write into; - is stdout' -r -f -a "(__fish_complete_directories)"
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l offset -d 'In one member, start at this byte; -N counts from the end' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l length -d 'In one member, stop after this many bytes' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s f -l force -d 'Replace existing files'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l dry-run -d 'Print what would be written, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l same-owner -d 'Restore owners, set-ID bits and capabilities, which usually takes root'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l no-same-owner -d 'Restore no owners, set-ID bits or capabilities, even as root'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -l salvage -d 'Also write an archive\'s members that may be forged'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand extract" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l versions -d 'Show all of a vault\'s versions'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l background -d 'Return once it is ready, and keep it mounted'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l allow-other -d 'Let other users of this machine look inside'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -l salvage -d 'Read zeros where segments are lost, instead of failing there'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand mount" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l parity -d 'Add 1% to 100% of parity, which repairs damage' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l level -d 'Compress at this level from now on' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l name -d 'What to call that output in the vault' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l ok-status -d 'Accept this exit status of that command too' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l fingerprint -d 'Go on only if the vault has this fingerprint, which `xtink inspect` shows' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l exclude -d 'Leave out what matches, as in \'*.tmp\'' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l exclude-from -d 'Take such patterns from a file, one a line' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s r -l recipient -d 'With --init, an age or SSH public key that also opens the vault (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s R -l recipients-file -d 'With --init, a file of such public keys (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l kdf-memory -d 'The memory that each guess at the passphrase will take [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l kdf-passes -d 'How many times each guess must go through that memory [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l init -d 'Make the vault, the first time'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s z -l compress -d 'Compress from now on, as a new vault does'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l from-command -d 'Also save what the command after -- prints'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l reread -d 'Read even the files that seem unchanged'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s f -l force -d 'Go on though it looks like a mistake'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l dry-run -d 'Print what would change, and write nothing'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l exclude-caches -d 'Leave out what is in tagged cache folders'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l one-file-system -d 'Stay on each source\'s own file system'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -l no-exclude -d 'Forget what the last backup left out'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand backup" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-last -d 'Keep the newest N versions' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-within -d 'Keep all from the last 12h, 30d, 8w, 6mo or 1y' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-daily -d 'Keep each day\'s last version, for N days' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-weekly -d 'Keep each week\'s last version, for N weeks' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-monthly -d 'Keep each month\'s last version, for N months' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l keep-yearly -d 'Keep each year\'s last version, for N years' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l now -d 'Free the space at once, not after a week'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l dry-run -d 'Print what would be removed, and change nothing'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand prune" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand play" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l player -d 'The program to run [default: mpv, VLC or ffplay]' -r -f -a "(__fish_complete_command)"
complete -c xtink -n "__fish_xtink_using_subcommand play" -l member -d 'Play this file or folder in an archive or a vault' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand play" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand play" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand play" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand play" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand play" -l salvage -d 'Play a file that is cut short or damaged'
complete -c xtink -n "__fish_xtink_using_subcommand play" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand play" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l listen -d 'The address, or ADDRESS:PORT' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l public-url -d 'The URL by which clients reach this server' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l token-file -d 'Keep the URL the same from run to run' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l open -d 'Open the first URL\'s page in a browser'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l browse -d 'Show the files inside an archive'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -l salvage -d 'Play a cut or damaged file, with zeros where segments are lost'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand serve" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s o -l output -d 'Where to write the key [default: stdout]' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s y -d 'Print the public half of the key in FILE' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s f -l force -d 'Replace an existing file, unless it holds a key'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -l public -d 'Make a key pair, so that others can encrypt for you'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -l classic -d 'With --public: a short key, but not post-quantum'
complete -c xtink -n "__fish_xtink_using_subcommand keygen" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l drop -d 'Remove one of a vault\'s keys (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-passphrase-file -d 'Take the new passphrase from the first line of a file' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-key -d 'A new key file (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-recipient -d 'A new age or SSH public key (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-recipients-file -d 'A file of new public keys (repeatable)' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l kdf-memory -d 'The memory that each guess at the passphrase will take [default: 256M]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l kdf-passes -d 'How many times each guess must go through that memory [default: 3]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l keep -d 'Keep the old keys, and add the new ones'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s f -l force -d 'Also drop the keys that you haven\'t given'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -l new-passphrase -d 'Ask for a new passphrase'
complete -c xtink -n "__fish_xtink_using_subcommand rekey" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l at -d 'A vault\'s version, by its number or date' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l parity -d 'How much parity: 1% to 100% [default: 5%]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l remove -d 'Take the parity off'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand protect" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s o -l output -d 'Write the repaired file here, and not in place' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l check -d 'Change nothing; exit with 4 if there is damage'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand repair" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s o -l output -d 'Where to write the plaintext; - is stdout' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l header -d 'Use this header, or header backup' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand recover" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l save-header -d 'Write a backup of the header' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l exclude -d 'Leave out the paths in a folder that match, as in \'*.tmp\' or cache/ (repeatable)' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l json -d 'Print one JSON object for each file'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s f -l force -d 'Replace an existing backup'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -l recursive -d 'Go through folders file by file'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand inspect" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand split" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand split" -s o -l output -d 'The folder for the header and the parts' -r -f -a "(__fish_complete_directories)"
complete -c xtink -n "__fish_xtink_using_subcommand split" -l part-size -d 'The largest size of a part' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand split" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand split" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand split" -s f -l force -d 'Replace existing parts'
complete -c xtink -n "__fish_xtink_using_subcommand split" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand split" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -s o -l output -d 'Where to write the plaintext; - is stdout' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -l header -d 'Use this header, or header backup' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand join" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand join" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s f -l force -d 'Replace an existing output'
complete -c xtink -n "__fish_xtink_using_subcommand join" -l json -d 'Print the outcome as a JSON object'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand join" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand completions" -s h -l help -d 'Print help'
complete -c xtink -n "__fish_xtink_using_subcommand open" -s j -l threads -d 'Threads to use [default: one for each core, up to 4]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand open" -l connections -d 'The most connections for reading a URL [default: 8]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand open" -s o -l output -d 'The file to write, or the folder to write into' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand open" -s k -l key -d 'Use a key file instead of a passphrase' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand open" -s i -l identity -d 'The same as --key; when encrypting, an identity stands for its public key, as in age' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand open" -l passphrase-file -d 'Read the passphrase from a file; - is stdin' -r -F
complete -c xtink -n "__fish_xtink_using_subcommand open" -l context -d 'Bind the file to this text, which isn\'t stored and is needed again to open it' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand open" -l max-kdf-memory -d 'The most memory to spend on checking a file\'s passphrase [default: 1G]' -r -f
complete -c xtink -n "__fish_xtink_using_subcommand open" -l no-sync -d 'Don\'t wait for the output to reach the disk'
complete -c xtink -n "__fish_xtink_using_subcommand open" -s q -l quiet -d 'Show no progress or notices'
complete -c xtink -n "__fish_xtink_using_subcommand open" -s f -l force -d 'Replace existing files'
complete -c xtink -n "__fish_xtink_using_subcommand open" -s p -l passphrase -d 'Ask for a passphrase as well as using --key'
complete -c xtink -n "__fish_xtink_using_subcommand open" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "encrypt" -d 'Encrypt a file, a folder, or stdin to stdout'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "decrypt" -d 'Decrypt a file, a part of one, or stdin to stdout'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "edit" -d 'Change an encrypted file in your editor, or write a new one'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "share" -d 'Encrypt files for someone who has only a web browser'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "list" -d 'List the files in an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "extract" -d 'Get files back from an archive, a mirror or a vault'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "mount" -d 'Show encrypted files as a read-only folder, for any program'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "backup" -d 'Back up folders to a vault, which keeps every version'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "prune" -d 'Remove old versions from a vault, and free their space'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "play" -d 'Play encrypted videos, with no plaintext on disk'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "serve" -d 'Show files in a browser or a player, at a private URL'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "keygen" -d 'Make a key file, or a key pair'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "rekey" -d 'Change the passphrase or the keys of a file or a vault'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "verify" -d 'Check that files are intact, and write nothing'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "protect" -d 'Add parity, so that damage can be repaired; needs no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "repair" -d 'Repair damaged files from their parity; needs no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "recover" -d 'Decrypt whatever is left of a damaged file'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "inspect" -d 'Show how a file was encrypted; needs no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "split" -d 'Cut an encrypted file into parts; needs no key'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "join" -d 'Decrypt the parts of a file, given in any order'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "completions" -d 'Print the completion script for a shell'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "open" -d 'Decrypt a file, or unpack an archive'
complete -c xtink -n "__fish_xtink_using_subcommand help; and not __fish_seen_subcommand_from encrypt decrypt edit share list extract mount backup prune play serve keygen rekey verify protect repair recover inspect split join completions open help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
