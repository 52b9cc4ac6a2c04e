from tercet.cli import main

main()
