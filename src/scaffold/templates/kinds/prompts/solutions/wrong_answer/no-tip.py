amount = float(input("Amount: "))
people = int(input("People: "))
print(f"Each pays {amount / people:.2f}")
