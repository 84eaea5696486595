from stilltrue.cli.main import main

main()
