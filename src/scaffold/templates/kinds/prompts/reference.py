amount = float(input("Amount: "))
people = int(input("People: "))
print(f"Each pays {amount * 1.1 / people:.2f}")
